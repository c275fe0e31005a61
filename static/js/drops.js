// A small panel that drops from its summary. It asks for its contents when opened, and closes on Escape or a click elsewhere.

export function dropDown(details) {
  details.addEventListener("toggle", () => details.open && htmx.trigger(details, "opened"));
  document.addEventListener("click", ({ target, isTrusted }) => {
    if (isTrusted && !details.contains(target)) details.open = false;
  });
  details.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !details.open) return;
    details.open = false;
    details.querySelector("summary").focus();
  });
}
