// The card beside the board: a place's notes for the referee, and for a player whatever has just been shown.

import { byId } from "../marks.js";
import { announce } from "../play/parts.js";

const card = byId("card-at-hand");
const offered = () => [...document.querySelectorAll("#live-reading [data-card]")].map(({ dataset }) => dataset.card);
let known = offered();
let open = "";

function markOpen() {
  for (const each of document.querySelectorAll("#live-reading button")) {
    each.setAttribute("aria-pressed", each.dataset.card === open);
  }
}

function load(url) {
  open = url;
  markOpen();
  if (url) {
    htmx.ajax("GET", url, { source: card, target: card }).catch(() => {});
  } else {
    card.replaceChildren();
    announce("no-card");
  }
}

export function openCard(url) {
  load(url);
  announce("card");
}

function putAway() {
  sessionStorage.setItem("card-read", open);
  load("");
  announce("card-away");
}

/** Opens whatever is newly on offer. A handout that has been taken back is put away. */
function follow() {
  const now = offered();
  const fresh = now.find((url) => !known.includes(url));
  const isTakenBack = known.includes(open) && !now.includes(open) && !card.querySelector(".place-key");
  known = now;
  markOpen();
  if (fresh && document.querySelector("#live-reading [data-kept]")) openCard(fresh);
  else if (fresh) load(fresh);
  else if (isTakenBack) load("");
}

/** With no referee, what was read aloud as the party reached this board is opened, unless it has been put away. */
function begin() {
  const newest = document.querySelector("#live-reading [data-opens-once]")?.dataset.card;
  if (newest && newest !== sessionStorage.getItem("card-read")) openCard(newest);
  else load(document.querySelector("#live-reading button")?.dataset.card ?? "");
}

if (card) {
  document.addEventListener("live:after", follow);
  document.addEventListener("place-changed", () => load(open));
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.card) load(button.dataset.card === open ? "" : button.dataset.card);
    else if (button?.hasAttribute("data-put-away")) putAway();
  });
  document.addEventListener("change", ({ target }) => target.id === "unmarked-places" && load(target.value));
  addEventListener("DOMContentLoaded", begin);
}
