// Mouse and touch on the board: panning, pinching and zooming. Taps and drags go to the chosen tool.

import { cancel, closeGap, drop, hand } from "./tools.js";
import * as view from "./view.js";

const { stage } = view;
const SLOP = 5; // pixels that a tap may wander
const LONG_PRESS = 500; // milliseconds
const FLOATING = ".board-notes, .tray, [data-floats]"; // controls that lie over the board

const pointers = new Map();
let press; // the one pointer that is down: where it began, and on what
let tapped; // the place that the zoom buttons work about

export const isPressed = () => Boolean(press);
const pixelsApart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

export function letGo() {
  press = undefined;
  cancel();
}

/** A press that has stayed where it began goes to a tool that has a use for one, and is then no tap. */
function hold(begun) {
  if (press !== begun || press.moved || press.panning || !hand.tool.hold) return;
  if (press.target.closest(".movable")) return; // people press a figure, think, and then drag it
  press = undefined;
  hand.tool.hold(begun.point);
}

function pinch(before, after) {
  const other = [...pointers.values()].find((each) => each.pointerId !== after.pointerId);
  const factor = (pixelsApart(after, other) || 1) / (pixelsApart(before, other) || 1);
  view.zoom(factor, view.pointAt(other));
  const turn = (axis) => other[axis] + (before[axis] - other[axis]) * factor - after[axis];
  view.pan(turn("clientX") / 2, turn("clientY") / 2);
}

stage.addEventListener("pointerdown", (event) => {
  if (!view.cloth() || event.button > 1 || event.target.closest(FLOATING)) return;
  pointers.set(event.pointerId, event);
  stage.setPointerCapture(event.pointerId);
  view.hold();
  if (pointers.size === 1) {
    if (hand.drag) cancel(); // one that a tap or the keyboard began
    press = { event, target: event.target, point: view.pointAt(event), panning: event.button === 1 };
    setTimeout(hold, LONG_PRESS, press);
  } else if (press?.moved) {
    letGo();
  } else {
    press = undefined;
  }
});

stage.addEventListener("pointermove", (event) => {
  const before = pointers.get(event.pointerId);
  if (!before) return hand.tool.hover?.(view.pointAt(event));
  pointers.set(event.pointerId, event);
  if (pointers.size === 2) return pinch(before, event);
  if (!press || (!press.moved && pixelsApart(event, press.event) < SLOP)) return undefined;
  if (!press.moved && !press.panning) hand.drag = hand.tool.grab?.(press.target, press.point);
  press.moved = true;
  if (hand.drag) return hand.drag.reach(view.pointAt(event));
  return view.pan(before.clientX - event.clientX, before.clientY - event.clientY);
});

stage.addEventListener("pointerup", (event) => {
  pointers.delete(event.pointerId);
  const ended = press;
  press = undefined;
  if (!ended || ended.panning) return;
  tapped = ended.moved ? undefined : ended.point;
  if (ended.moved && hand.drag) drop(view.pointAt(event));
  if (!ended.moved && !closeGap(ended.target)) hand.tool.tap?.(ended.target, ended.point, event);
});

stage.addEventListener("pointercancel", (event) => {
  pointers.delete(event.pointerId);
  letGo();
});

function zoomByWheel(event) {
  if (!view.cloth() || event.target.closest(FLOATING)) return;
  event.preventDefault();
  const amount = Math.min(Math.abs(event.deltaY) / (event.ctrlKey ? 100 : 400), 0.25);
  view.zoom(Math.exp(-Math.sign(event.deltaY) * amount), view.pointAt(event));
}

stage.addEventListener("wheel", zoomByWheel, { passive: false });

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const zoom = button?.dataset.zoom;
  if (zoom === "fit") view.fit();
  else if (zoom) view.zoom(Number(zoom), tapped);
});
