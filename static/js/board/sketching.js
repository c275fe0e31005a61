// Tools that mark points on the board. The ruler is the one that everybody has.

import { read } from "./marks.js";
import { Sketch } from "./sketch.js";
import { addTool } from "./tools.js";
import { placeOf } from "./view.js";

/** The tool that marks a sketch's points. The ruler measures from the middle of a token. */
export function sketching(sketch, name, hint = sketch.hint) {
  const placed = (target, point) => {
    const token = sketch.form === "ruler" && target.closest(".token");
    return token ? placeOf(token) : point;
  };
  read(name, hint);
  return {
    usesCursor: true,
    isIdle: () => !sketch.points.length,
    tap: (target, point) => sketch.mark(placed(target, point)),
    hover: (point) => sketch.preview(point),
    finish: () => sketch.finish(),
    takeBack: () => sketch.takeBack(),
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
