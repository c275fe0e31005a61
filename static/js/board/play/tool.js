// The tool that plays: it selects and drags figures, and turns taps into proposals.

import { apart, byId, read } from "../marks.js";
import { openPin } from "../places/pins.js";
import { walkOf } from "../places/walking.js";
import { addTool } from "../tools.js";
import { onBoard, placeOf, showAround } from "../view.js";
import { Drag } from "./drag.js";
import "./in-sight.js";
import { announce, board, tokenOf } from "./parts.js";
import { pointAt } from "./pointing.js";
import { focusBar } from "./proposal-bar.js";
import { proposeDoor, proposeMove, withdraw } from "./proposals.js";
import "./results.js";
import { actor, markSelected, movers } from "./selected.js";

const AT_A_DOOR = 1.5; // inches. From further off, and out of danger, a tap on a door is a walk up to it
const AT_A_THING = 3; // likewise, for a chest, a heap or a trap
const BESIDE = 1.2; // inches short of such a thing at which the walk ends
const BEFORE_A_DOOR = 0.8; // likewise, which leaves the door clear of the token

const isAtTable = Boolean(board.closest(".table"));

const edit = (feature) => htmx.ajax("GET", feature.dataset.url, { target: "#dialog" });

/** The table has its own ideas of what a tap on a token means. Elsewhere it picks up a figure to be placed. */
function tapToken(token, event) {
  const [id, mine] = [token.dataset.id, token.matches(".movable")];
  if (isAtTable) {
    announce("token", { id, mine, keys: event });
    return;
  }
  markSelected(mine ? [id] : []);
  if (mine) read(token.dataset.name, "Pick a place for it.");
}

async function tapDoor(door, event) {
  const change = door.dataset.url ? () => edit(door) : undefined;
  if (isAtTable && actor()) await proposeDoor(door.id.replace("feature-", ""), change);
  else if (change) change();
  else read("", "Select one of your figures, and then try again.");
  if (event.type === "keydown" && !byId("board-proposal").hidden) focusBar();
}

async function walkTo(point) {
  withdraw();
  const drag = new Drag(movers()[0]);
  drag.to = onBoard(point);
  await drag.drop();
  showAround(drag.to);
}

/** A shut door's use is proposed on arrival, and so is a thing's. An open door is only somewhere to go. */
async function walkUpTo(thing, point, event) {
  await walkTo(point);
  if (actor() && thing.matches(".spot, :not(.open)")) await tapDoor(thing, event);
}

/** Returns the place before the middle of a door, on the same side as `from`. */
function before(door, from) {
  const line = door.querySelector(".grip");
  const [a, b] = [0, line.getTotalLength()].map((along) => line.getPointAtLength(along));
  const [across, down] = [a.y - b.y, b.x - a.x];
  const side = (from.x - a.x) * across + (from.y - a.y) * down < 0 ? -1 : 1;
  const share = (side * BEFORE_A_DOOR) / apart(a, b);
  return { x: (a.x + b.x) / 2 + across * share, y: (a.y + b.y) / 2 + down * share };
}

/** Returns where to walk to for a door or a thing that was tapped from afar, or nothing if it is near enough. */
function approach(thing, point) {
  const from = placeOf(movers()[0]);
  const gap = apart(from, point);
  if (!thing.matches(".spot")) {
    if (gap <= AT_A_DOOR) return undefined;
    return thing.matches(".open") ? point : before(thing, from);
  }
  if (gap <= AT_A_THING || thing.matches(".hidden")) return undefined;
  const share = BESIDE / gap;
  return { x: point.x + (from.x - point.x) * share, y: point.y + (from.y - point.y) * share };
}

function tap(target, point, event) {
  const token = target.closest(".token") ?? tokenOf(target.closest("[data-for]")?.dataset.for);
  const door = target.closest("[data-door], [data-url]:is(.door, .chest, .goods, .trap)");
  const feature = target.closest("[data-url]:is(.spot, .veil)");
  const pin = target.closest("[data-place]");
  const walks = event.type !== "keydown" && walkOf(movers()[0]);
  if (event.altKey) pointAt(point);
  else if (token) tapToken(token, event);
  else if (board.matches(".aiming")) announce("aim", onBoard(point));
  else if (pin) openPin(pin);
  else if (door && walks && approach(door, point)) walkUpTo(door, approach(door, point), event);
  else if (door) tapDoor(door, event);
  else if (feature) edit(feature);
  else if (walks) walkTo(point);
  else if (event.type !== "keydown") proposeMove(point);
}

function grab(target) {
  const token = target.closest(".token.movable");
  if (!token) return undefined;
  withdraw();
  return new Drag(token);
}

addTool("move", () => ({ tap, grab, grabByKey: grab, hold: pointAt, cancel: withdraw }));

if (!isAtTable) board.addEventListener("board:token", () => markSelected([]));

// The hint has done its job once the board has been tried.
for (const name of ["pointerdown", "keydown"]) board.addEventListener(name, () => board.classList.add("tried"));
