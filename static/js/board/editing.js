// The tools that measure and edit the board: the ruler, drawing, setting out, and changing a drawing.

import { byId, post, read } from "./marks.js";
import { Reshape, showHandles } from "./reshape.js";
import { drawing, HINTS, Sketch } from "./sketch.js";
import { addTool, chooseFirstTool, hand } from "./tools.js";
import { placeOf } from "./view.js";

const board = byId("board");

/** The tool that marks a sketch's points. The ruler measures from the middle of a token. */
function sketching(sketch, name) {
  const placed = (target, point) => {
    const token = sketch.form === "ruler" && target.closest(".token");
    return token ? placeOf(token) : point;
  };
  read(name, HINTS[sketch.form]);
  return {
    usesCursor: true,
    isIdle: () => !sketch.points.length,
    tap: (target, point) => sketch.mark(placed(target, point)),
    hover: (point) => sketch.preview(point),
    finish: () => sketch.finish(),
    grab: (target, from) => ({
      reach: (point) => sketch.sweep(placed(target, from), point),
      drop: (point) => sketch.release(point),
      cancel() {},
    }),
    cancel() {
      sketch.points = [];
    },
  };
}

addTool("ruler", () => sketching(new Sketch("ruler"), ""));

addTool("draw", (button) => sketching(drawing(button.dataset), button.textContent.trim()));

addTool("set-out", (button) => {
  const setOut = (points) => {
    post(board.dataset.setOutUrl, { who: button.dataset.who, points });
    chooseFirstTool();
  };
  return sketching(new Sketch("spot", setOut), button.textContent.trim());
});

addTool("change", () => {
  read("", "Drag a drawing or one of its corners, or pick it to change it or rub it out.");
  return {
    tap(target) {
      const feature = target.closest("[data-url]");
      if (feature) htmx.ajax("GET", feature.dataset.url, { target: "#dialog" });
    },
    grab: (target, point) => Reshape.at(target, point),
    grabByKey: (target) => (target.matches("[data-points]") ? new Reshape(target) : undefined),
  };
});

/** Puts back what only this page knows, after the server has drawn the board again. */
function markDrawings() {
  const changing = board.dataset.tool === "change";
  for (const each of board.querySelectorAll("[data-url]")) each.tabIndex = changing ? 0 : -1;
  showHandles(changing);
}

board.addEventListener("board:tool", markDrawings);
document.addEventListener("live:after", markDrawings);

board.addEventListener("click", ({ target }) => {
  if (target.closest("[data-corners=finish]")) hand.tool.finish();
});
