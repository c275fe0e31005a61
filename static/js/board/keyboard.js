// The keyboard on the board: arrows pan, or move a cursor or what has the focus, and Enter is a tap.

import { byId, cursor } from "./marks.js";
import { isPressed, letGo } from "./pointer.js";
import { cancel, chooseFirstTool, closeGap, drop, hand } from "./tools.js";
import * as view from "./view.js";

const { stage } = view;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };

let keyed; // the cursor's place
let grabbed; // the element that the arrows are moving

function nudge(target, [across, down], step) {
  const from = (point) => view.onBoard({ x: point.x + across * step, y: point.y + down * step });
  if (hand.tool.usesCursor) {
    keyed = from(keyed ?? view.middle());
    cursor(keyed);
    hand.tool.hover?.(keyed);
    view.bringIntoSight(keyed);
    return;
  }
  if (!hand.drag) {
    hand.drag = hand.tool.grabByKey?.(target);
    grabbed = target;
  }
  if (hand.drag) {
    hand.drag.reach(from(hand.drag.to));
    view.bringIntoSight(hand.drag.to);
  } else {
    view.pan(across * 60, down * 60);
  }
}

stage.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape") return hand.tool.isIdle?.() ? chooseFirstTool() : letGo();
  if (!view.cloth() || target.closest("button, [data-floats]") || event.ctrlKey || event.metaKey || event.altKey)
    return undefined;
  if (key in ARROWS) nudge(target, ARROWS[key], event.shiftKey ? 0.1 : 0.5);
  else if (key in ZOOMS) view.zoom(ZOOMS[key]);
  else if (key === "0") view.fit();
  else if (key !== "Enter" && key !== " ") return undefined;
  else if (hand.drag) drop(hand.drag.to);
  else if (!closeGap(target)) hand.tool.tap?.(target, keyed ?? view.middle(), event);
  return event.preventDefault();
});

stage.addEventListener("focusin", ({ target }) => {
  if (!target.matches(":focus-visible") || target.closest("#board-proposal")) return;
  if (hand.drag && !isPressed() && target !== grabbed) cancel();
  if (target.matches(".token, .gap, .pin")) view.bringIntoSight(view.placeOf(target));
  if (target.matches("[data-door]")) {
    const { x, y, width, height } = target.getBoundingClientRect();
    view.bringIntoSight(view.pointAt({ clientX: x + width / 2, clientY: y + height / 2 }));
  }
});

byId("board").addEventListener("board:tool", () => {
  keyed = undefined;
  cursor(keyed);
});
