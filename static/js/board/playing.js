// The tool that plays: selecting and dragging figures, and tapping the ground and doors.

import { isVisible } from "../visible.js";
import { Drag } from "./drag.js";
import { byId, post, read } from "./marks.js";
import { addTool, drop, hand } from "./tools.js";
import { onBoard } from "./view.js";

const board = byId("board");
let marked = {};
let picked; // the figure that was tapped, on a page that has no selection

const announce = (name, detail) => htmx.trigger(board, `board:${name}`, detail);

/** Puts back what only this page knows, after the server has drawn the board again. */
function markTokens() {
  for (const token of board.querySelectorAll("#tokens .token")) {
    token.classList.toggle("selected", Boolean(marked.actors?.includes(token.dataset.id)));
    token.classList.toggle("targeted", Boolean(marked.targets?.includes(token.dataset.id)));
  }
  byId("board-footprint").setAttribute("d", marked.footprint ?? "");
}

function tap(target, point, keys) {
  const token = target.closest(".token");
  const feature = target.closest("[data-url]:is(.door, .spot, .veil)");
  const door = target.closest("[data-door]");
  const aiming = document.querySelector("#order [name=spot]");
  if (token) announce("token", { id: token.dataset.id, mine: token.matches(".movable"), keys });
  else if (door) post(door.dataset.door, { do: door.dataset.do }, door.dataset.door);
  else if (feature && (!aiming || feature.matches(".door")))
    htmx.ajax("GET", feature.dataset.url, { target: "#dialog" });
  else tapGround(point, aiming);
}

/** A phone shows the board without the action's form, so there a tap may mean either a spell's point or a move. */
function tapGround(point, aiming) {
  if (aiming) announce("point", onBoard(point));
  if (!(aiming && isVisible(aiming))) proposeMove(point);
}

/** A move without dragging: the selected figure's, to a place that was tapped. It waits to be confirmed. */
function proposeMove(point) {
  const token = board.querySelector("#tokens .movable.selected") ?? byId(picked);
  if (!token) return;
  hand.drag = new Drag(token);
  hand.drag.reach(point);
  byId("board-proposal").hidden = false;
}

function grab(target) {
  const token = target.closest(".token.movable");
  return token ? new Drag(token) : undefined;
}

addTool("move", () => ({ tap, grab, grabByKey: grab }));

board.addEventListener("click", ({ target }) => {
  if (target.closest("[data-corners=move]")) drop();
});

board.addEventListener("board:token", ({ detail: { id, mine, dragged } }) => {
  if (board.closest(".table")) return;
  picked = mine && !dragged ? `token-${id}` : undefined;
  if (picked) read(byId(picked).querySelector(".caption").textContent, "Pick a place for it.");
});

board.addEventListener("board:mark", ({ detail }) => {
  marked = detail;
  markTokens();
});
document.addEventListener("live:after", markTokens);
