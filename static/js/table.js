// The table's page: it joins the roster, the panel and the board, and says in the tab's title whose turn it is.

import { drawLabels } from "./board/play/labels.js";
import { proposedTarget } from "./board/play/proposals.js";
import { markSelected, markTargets } from "./board/play/selected.js";
import { bringIntoSight, lower, placeOf } from "./board/view.js";
import "./real-dice.js";
import { markSelection, selection } from "./selection.js";
import { isAiming } from "./table/aiming.js";
import { hasBoard, isNarrow, isOpen, setOpen, show } from "./table/layout.js";
import "./table/log.js";
import "./table/picking.js";

const byId = (id) => document.getElementById(id);
const table = byId("table");
const act = byId("act");
const card = byId("card-at-hand");
const title = document.title;
let isLooking = false; // the form was opened only to show the card of someone else's figure

/** The roster and the panel are drawn apart, and each shows something that only the other knows. */
function markFigures() {
  for (const input of table.querySelectorAll("#order .chip input")) {
    input.parentElement.classList.toggle("hidden", Boolean(byId(`figure-${input.value}`)?.matches(".hidden")));
  }
  markSelection();
  markBoard();
}

/** The form's targets and area show on the board only while the form is in use. */
function markBoard() {
  const isInUse = isOpen("act") || isAiming();
  const chosen = isInUse ? [...table.querySelectorAll("#questions .chip input:checked")] : [];
  markSelected(selection());
  if (!proposedTarget()) markTargets(chosen.map((input) => input.value));
  byId("board-footprint").setAttribute("d", isInUse ? byId("panel-head").dataset.footprint : "");
  drawLabels();
}

/** The form or the card, if either is unfolded. */
function openSheet() {
  if (isOpen("act")) return act;
  return isOpen("card") ? card : undefined;
}

function showToken(id) {
  const token = byId(`token-${id}`);
  if (!token) return;
  const sheet = isNarrow() && openSheet();
  const covered = sheet ? byId("stage").getBoundingClientRect().bottom - sheet.getBoundingClientRect().top : 0;
  bringIntoSight(placeOf(token), Math.max(covered, 0));
}

function showTurn() {
  document.title = byId("your-turn") ? `▶ Your turn · ${title}` : title;
}

/** Beside a board, a figure opens to its card when it is chosen again, or if choosing it is only for looking. */
function openFigure(button, isByHand) {
  if (!hasBoard()) return show("act");
  if (isNarrow()) setOpen("figures", false);
  if (isByHand || button === document.activeElement) showToken(button.dataset.actor);
  if (isByHand && button.matches('[aria-pressed="true"]:not([data-actor=""])')) return setOpen("act", !isOpen("act"));
  if (button.hasAttribute("data-selectable")) return isLooking && setOpen("act", false);
  if (!isByHand || isOpen("act")) return false;
  setOpen("act", true);
  isLooking = true;
  return true;
}

table.addEventListener("click", ({ target, isTrusted }) => {
  const button = target.closest("button");
  if (button?.hasAttribute("data-actor")) openFigure(button, isTrusted);
  if (target.closest("#panel-actions :is(button, summary)")) {
    if (hasBoard() && !isOpen("act")) byId("more-actions")?.removeAttribute("open"); // so that this press opens it
    setOpen("act", true);
  }
  if (button?.closest("#panel-actions, .roster")) {
    byId("more-actions")?.removeAttribute("open");
    act.scrollTo(0, 0);
  }
});

table.addEventListener("live:after", ({ detail }) => {
  if (detail.regions.includes("roster")) markFigures();
  showTurn();
});

table.addEventListener("htmx:afterSettle", ({ detail }) => detail.target?.id === "panel" && markFigures());
table.addEventListener("selecting", markFigures);
table.addEventListener("layout", () => {
  markBoard();
  if (openSheet()) return;
  isLooking = false;
  lower();
});

// The form takes its room from the board, or on a phone lies over it. The board must go on showing the figure.
const resizes = new ResizeObserver(() => openSheet() && showToken(selection()[0]));
for (const part of [byId("stage"), act, card]) resizes.observe(part);

table.addEventListener("acted", () => {
  act.scrollTo(0, 0);
  if (isNarrow()) setOpen("act", false); // the result is on the board
});

markFigures();
showTurn();
