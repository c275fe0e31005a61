// Which parts of the table are shown. Without a board, a phone has a tab for each. With one, the board always shows,
// and the figures' list, the form, the log, and a phone's tools and card unfold beside it or over it.

import { focusPart } from "../focus.js";
import { isVisible } from "../visible.js";

const table = document.getElementById("table");
const PARTS = {
  figures: ".roster",
  act: "#act",
  log: "#log",
  card: "#card-at-hand",
  tools: ".board-bar",
  board: "#stage",
};
const LOG_FOLDED = "morval-log-folded";
const narrow = matchMedia("(max-width: 52rem)");

export const hasBoard = () => table.matches(".on-board");
export const isNarrow = () => narrow.matches;
export const isOpen = (part) => table.matches(`.open-${part}`);

function mark(part, open) {
  table.classList.toggle(`open-${part}`, open);
  for (const button of table.querySelectorAll(`[data-fold=${part}]`)) button.setAttribute("aria-expanded", open);
}

export function setOpen(part, open) {
  if (!hasBoard() || isOpen(part) === open) return;
  if (open && isNarrow()) for (const other of Object.keys(PARTS)) mark(other, false);
  mark(part, open);
  if (part === "log" && !isNarrow()) localStorage.setItem(LOG_FOLDED, open ? "" : "yes");
  table.dispatchEvent(new Event("layout"));
}

function showTab(name) {
  table.dataset.tab = name;
  for (const button of table.querySelectorAll(".tabs-bar button")) {
    button.setAttribute("aria-pressed", button.dataset.show === name);
  }
  table.dispatchEvent(new Event("layout"));
}

export function show(part) {
  const focused = document.activeElement;
  if (!hasBoard()) showTab(part);
  else if (part !== "board") setOpen(part, true);
  else if (isNarrow()) for (const other of Object.keys(PARTS)) setOpen(other, false);
  if (!isVisible(focused)) focusPart(table.querySelector(PARTS[part]));
}

function begin() {
  mark("log", !isNarrow() && !localStorage.getItem(LOG_FOLDED));
  table.dispatchEvent(new Event("layout"));
}

table.addEventListener("click", ({ target }) => {
  const { show: shown, fold, tool } = target.closest("button")?.dataset ?? {};
  if (shown) show(shown);
  if (fold) setOpen(fold, !isOpen(fold));
  if (tool) setOpen("tools", false);
});

table.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape" || target.matches("input[type=text], textarea, select")) return;
  if (target.closest("#act")) setOpen("act", false);
  if (target.closest(".roster")) setOpen("figures", false);
});

table.addEventListener("board:sheet", () => isNarrow() && show("board"));

// The referee can lay a board, or put it away, while the table is open.
table.addEventListener("live:after", () => {
  const isLaid = Boolean(document.getElementById("cloth"));
  if (isLaid === hasBoard()) return;
  table.classList.toggle("on-board", isLaid);
  begin();
});

// A card is at the head of the log. A phone's log covers the board, so there the card comes up alone.
table.addEventListener("board:card", () => show(hasBoard() && isNarrow() && !isOpen("log") ? "card" : "log"));
table.addEventListener("board:no-card", () => setOpen("card", false));
table.addEventListener("board:proposal", ({ detail }) => detail && setOpen("card", false));
table.addEventListener("board:card-away", () => hasBoard() && show("board"));
narrow.addEventListener("change", begin);
begin();
