// Which tool is chosen, and the drag that is under way.
//
// A tool is an object with any of these:
//   tap(target, point, event)  a click, a tap or Enter
//   grab(target, point)        begins a drag by pointer and returns it. Without one, the board pans
//   grabByKey(target)          the same for the arrow keys
//   hover(point)               the pointer or the keyboard's cursor has moved, with nothing pressed
//   cancel()                   drops whatever is half done
//   usesCursor                 whether the arrow keys move a cursor
//   isIdle()                   whether Escape should put the tool away
// A drag has `reach(point)`, `drop(point)`, `cancel()`, and `to`, the place that it has reached.

import { byId, clear, post } from "./marks.js";
import { stage } from "./view.js";

const board = byId("board");
const makers = {};

export const hand = { tool: {}, drag: undefined };

/** `make` is given the `button[data-tool=name]` that was pressed, and returns the tool. */
export function addTool(name, make) {
  makers[name] = make;
}

export function cancel() {
  hand.drag?.cancel();
  hand.drag = undefined;
  hand.tool.cancel?.();
  clear();
}

export function drop(point) {
  const { drag } = hand;
  hand.drag = undefined;
  drag.drop(point);
}

/** Closes the gap in a wall that was tapped, and returns whether one was. */
export function closeGap(target) {
  const gap = (hand.tool.isIdle?.() ?? true) && target.closest("[data-gap]");
  if (gap) post(gap.dataset.closeUrl, { gap: gap.dataset.gap });
  return Boolean(gap);
}

export function chooseTool(button) {
  const { tool } = button.dataset;
  cancel();
  board.dataset.tool = tool;
  hand.tool = makers[tool](button);
  for (const each of document.querySelectorAll("button[data-tool][aria-pressed]")) {
    each.setAttribute("aria-pressed", each === button);
  }
  byId("board-palette")?.removeAttribute("open");
  board.dispatchEvent(new Event("board:tool"));
  if (tool !== "move") stage.focus({ preventScroll: true });
}

export const chooseFirstTool = () => chooseTool(board.querySelector("button[data-tool=move]"));

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.tool) chooseTool(button);
  else if (button?.dataset.corners === "cancel") cancel();
});
