// An abbreviation explains itself on hover, focus and tap.

const tip = document.getElementById("tip");
const MARGIN = 6;

function explain(event) {
  const term = event.target.closest?.("abbr");
  if (!term) {
    if (event.target !== tip) tip.hidePopover();
    return;
  }
  if (term.title) {
    // Moved, so that the browser does not show it a second time.
    term.setAttribute("aria-description", term.title);
    term.removeAttribute("title");
  }
  tip.textContent = term.getAttribute("aria-description");
  tip.hidePopover();
  tip.showPopover();
  const at = term.getBoundingClientRect();
  const above = at.top - tip.offsetHeight - MARGIN;
  tip.style.left = `${Math.max(MARGIN, Math.min(at.left, innerWidth - tip.offsetWidth - MARGIN))}px`;
  tip.style.top = `${above > 0 ? above : at.bottom + MARGIN}px`;
}

for (const name of ["mouseover", "focusin", "click"]) document.addEventListener(name, explain);
document.addEventListener("keydown", (event) => event.key === "Escape" && tip.hidePopover());
document.addEventListener("scroll", () => tip.hidePopover(), true);
