// Changing the plan of Play the foes. Pick a figure on the board or in the list, and then its target or its place.

import { byId, pair, read } from "../marks.js";
import { tokenOf } from "../play/parts.js";
import { bringIntoSight, onBoard, placeOf, stage } from "../view.js";
import { addSheet, close, sheet } from "./sheet.js";

const choiceOf = (id) => byId(`part-${id}-choice`);
const refresh = () => htmx.trigger("#plan-refresh", "refresh");
let inHand; // the figure whose target or place is being picked
let litUp;

function lightUp(id) {
  litUp = id;
  for (const each of byId("board").querySelectorAll(".part.lit, .plan-arrows .lit")) each.classList.remove("lit");
  for (const kind of ["part", "arrow"]) byId(`${kind}-${id}`)?.classList.add("lit");
}

function take(id) {
  inHand = id;
  lightUp(id);
  if (!id) return read("");
  choiceOf(id).closest("details")?.setAttribute("open", "");
  byId(`part-${id}`).scrollIntoView({ block: "nearest" });
  return read(tokenOf(id)?.dataset.name, "Pick its target, or a place for it to go to.");
}

function send(value) {
  const choice = choiceOf(inHand);
  choice.append(new Option("", value, false, true));
  take(undefined);
  refresh();
  choice.focus({ preventScroll: true });
}

function tap(target, point) {
  const id = target.closest(".token")?.dataset.id;
  const isTarget = inHand && id && (!choiceOf(id) || choiceOf(inHand).querySelector(`[value="target:${id}"]`));
  if (isTarget) send(`target:${id}`);
  else if (id) take(id === inHand || !choiceOf(id) ? undefined : id);
  else if (inHand) send(`place:${pair(onBoard(point))}`);
}

/** The plan's arrows take the place of other words on the board. */
function markBoard() {
  byId("board").classList.toggle("planning", Boolean(byId("plan")));
  byId("board").classList.toggle("plan-labelled", Boolean(stage.querySelector(".plan-arrows.labelled")));
}

addSheet("plan", {
  tap,
  get usesCursor() {
    return Boolean(inHand);
  },
  drawn(isNew) {
    lightUp(litUp);
    markBoard();
    if (isNew) byId("plan-accept")?.focus({ preventScroll: true });
  },
  closed() {
    inHand = undefined;
    litUp = undefined;
    byId("board-plan").replaceChildren();
    markBoard();
  },
});

sheet.addEventListener("change", ({ target }) => {
  const id = target.closest(".part")?.dataset.figure;
  if (!id) return;
  take(target.value === "pick" ? id : undefined);
  if (inHand) stage.focus({ preventScroll: true });
  else refresh();
});

for (const name of ["pointerover", "focusin"]) {
  sheet.addEventListener(name, ({ target }) => {
    const id = target.closest(".part")?.dataset.figure;
    if (!id || inHand) return;
    lightUp(id);
    if (name === "focusin" && tokenOf(id)) bringIntoSight(placeOf(tokenOf(id)));
  });
}

sheet.addEventListener("pointerleave", () => !inHand && lightUp(undefined));

sheet.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.requestConfig.elt.id === "plan" && detail.xhr.status === 409) refresh();
});

// The plan follows the table, so that what is accepted is seldom stale.
document.addEventListener("live:after", ({ detail }) => {
  if (!byId("plan") || detail.regions.every((name) => name === "online")) return;
  if (byId("play-foes")) refresh();
  else close();
});
