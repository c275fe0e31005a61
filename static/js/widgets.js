// Small behaviours that any page can ask for with an attribute.

import { showNotice } from "./notices.js";

document.addEventListener("click", async ({ target }) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target) || target.closest("button")) menu.open = false;
  }
  const button = target.closest("button");
  if (button?.hasAttribute("data-close")) button.closest("dialog").close();
  if (button?.dataset.fill) fill(JSON.parse(button.dataset.fill));
  if (button?.dataset.copy) {
    const text = document.getElementById(button.dataset.copy);
    text.select();
    // Browsers offer the clipboard only over HTTPS and on this machine.
    await navigator.clipboard?.writeText(text.value);
    showNotice(navigator.clipboard ? "Copied." : "It is selected. Copy it with your keyboard or a long press.");
  }
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.querySelector("details.menu[open]")?.removeAttribute("open");
});

function fill(values) {
  for (const [name, value] of Object.entries(values)) {
    const input = document.getElementById(`id_${name}`);
    input.value = value ?? "";
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

const FULL_TIME = { weekday: "long", day: "numeric", month: "long", hour: "numeric", minute: "2-digit", timeZoneName: "short" };
const formats = {}; // kept, since making one takes far longer than using it

function formatOf(style) {
  const key = JSON.stringify(style);
  formats[key] ??= new Intl.DateTimeFormat([], style);
  return formats[key];
}

function showLocalTimes() {
  for (const time of document.querySelectorAll("time:not([data-local])")) {
    const at = new Date(time.dateTime);
    const today = at.toDateString() === new Date().toDateString();
    const style = "full" in time.dataset ? FULL_TIME : { dateStyle: today ? undefined : "medium", timeStyle: "short" };
    time.textContent = formatOf(style).format(at);
    time.dataset.local = "";
  }
}

showLocalTimes();
for (const name of ["htmx:afterSettle", "live:after"]) document.addEventListener(name, showLocalTimes);

// A dialog's form is sent from within a long text by Ctrl and Enter.
document.addEventListener("keydown", (event) => {
  const { key, ctrlKey, metaKey, target } = event;
  if (key !== "Enter" || !(ctrlKey || metaKey) || !target.matches("#dialog form :is(textarea, input)")) return;
  event.preventDefault();
  target.form.requestSubmit();
});
