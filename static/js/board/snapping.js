// Where a point lands when it is drawn: on a wall's end, on a wall, or on a whole inch, if one is near.

import { scenery } from "./cloth/layers.js";
import { meet, segmentsOf } from "./cloth/shapes.js";
import { apart, byId } from "./marks.js";
import { inchesIn, onBoard } from "./view.js";

const NEAR = 10; // pixels
const FURTHEST = 0.45; // inches, however far out the view is
const INCH_PULL = 0.3; // inches
const OPENING = 1; // the width in inches of a door or window that is placed with one click

let isAltHeld = false;

export const asPoint = ([x, y]) => ({ x, y });
export const reach = () => inchesIn(NEAR);
export const isSnapping = () => Boolean(byId("board-snap")?.checked) && !isAltHeld;

export function drawingsNear({ x, y }, within) {
  const spot = { left: x, top: y, right: x, bottom: y };
  return scenery.drawings.filter((each) => meet(each.box, spot, within));
}

const between = (from, to, share) => ({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });

/** The nearest stretch of any line that passes `test`: its drawing, its number, its ends, and its nearest point. */
export function stretchNear(point, within, test = () => true) {
  let best;
  for (const drawing of drawingsNear(point, within).filter((each) => each.shape === "line" && test(each))) {
    for (const [index, ends] of segmentsOf(drawing.points).entries()) {
      const [from, to] = ends.map(asPoint);
      const towards = (point.x - from.x) * (to.x - from.x) + (point.y - from.y) * (to.y - from.y);
      const at = between(from, to, Math.min(Math.max(towards / (apart(from, to) ** 2 || 1), 0), 1));
      if (apart(at, point) <= (best ? apart(best.at, point) : within)) best = { drawing, index, from, to, at };
    }
  }
  return best;
}

function toInch({ x, y }) {
  const pulled = (value) => (Math.abs(Math.round(value) - value) <= INCH_PULL ? Math.round(value) : value);
  return onBoard({ x: pulled(x), y: pulled(y) });
}

/** `moving` is a drawing that must not attract its own corner. */
export function snapped(drawn, moving) {
  const point = onBoard(drawn);
  if (!isSnapping()) return point;
  const [within, isOther] = [Math.min(reach(), FURTHEST), (each) => !moving || each.id !== moving.id];
  const lines = drawingsNear(point, within).filter((each) => each.shape === "line" && isOther(each));
  const ends = lines.flatMap((each) => each.points.map(asPoint)).filter((end) => apart(end, point) <= within);
  if (ends.length) return ends.sort((one, other) => apart(one, point) - apart(other, point))[0];
  const wall = stretchNear(point, within, isOther);
  if (!wall) return toInch(point);
  return stretchNear(toInch(wall.at), FURTHEST, (each) => each === wall.drawing)?.at ?? wall.at;
}

/** The two ends of a door or window in the wall that is near a point, if one is. */
export function openingAt(point) {
  const wall = stretchNear(point, Math.max(reach(), 0.3), (each) => !each.in_wall);
  if (!wall) return undefined;
  const [length, along] = [apart(wall.from, wall.to), apart(wall.from, wall.at)];
  const start = Math.max(Math.min(isSnapping() ? Math.floor(along) : along - OPENING / 2, length - OPENING), 0);
  return [start, Math.min(start + OPENING, length)].map((each) => between(wall.from, wall.to, each / length));
}

for (const name of ["pointerdown", "pointermove", "keydown", "keyup"]) {
  document.addEventListener(
    name,
    ({ altKey }) => {
      isAltHeld = altKey;
    },
    true,
  );
}
