// Dragging a drawing: by a corner to reshape it, or by any other part to move all of it.

import { apart, byId, clear, pair, post, trace } from "./marks.js";
import { inchesIn, onBoard } from "./view.js";

const NEAR = 10; // pixels
const pointsOf = ({ dataset }) => dataset.points.split(",").map((each) => each.split(" ").map(Number)).map(([x, y]) => ({ x, y }));
const boxOf = ([one, other]) => [one, { x: other.x, y: one.y }, other, { x: one.x, y: other.y }];
const cornersOf = (drawing) => (drawing.matches(".box") ? boxOf(pointsOf(drawing)) : pointsOf(drawing));
const drawings = () => [...document.querySelectorAll("#drawings [data-points]")];
const cornerAt = (drawing, point) => cornersOf(drawing).findIndex((each) => apart(each, point) < inchesIn(NEAR));

export function showHandles(shown) {
  const corners = shown ? drawings().flatMap(cornersOf) : [];
  byId("board-handles").setAttribute("d", corners.map((each) => `M${pair(each)}h0`).join(""));
}

export class Reshape {
  /** Whatever was pressed, unless that was the corner of some other drawing. */
  static at(target, point) {
    const pressed = target.closest("[data-points]");
    const drawing = [pressed, ...drawings().reverse()].find((each) => each && cornerAt(each, point) >= 0) ?? pressed;
    return drawing ? new Reshape(drawing, point, cornerAt(drawing, point)) : undefined;
  }

  constructor(drawing, from = pointsOf(drawing)[0], corner = -1) {
    clear();
    Object.assign(this, { drawing, from, to: from, corner, corners: cornersOf(drawing) });
  }

  #moved() {
    const { corners, corner, from, to } = this;
    const isBox = this.drawing.matches(".box");
    if (corner >= 0) return isBox ? boxOf([to, corners[(corner + 2) % 4]]) : corners.with(corner, to);
    // It stops at the board's edge, where it would otherwise be squashed.
    const shift = { x: to.x - from.x, y: to.y - from.y };
    for (const { x, y } of corners) {
      const held = onBoard({ x: x + shift.x, y: y + shift.y });
      Object.assign(shift, { x: held.x - x, y: held.y - y });
    }
    return corners.map(({ x, y }) => ({ x: x + shift.x, y: y + shift.y }));
  }

  reach(point) {
    this.to = onBoard(point);
    const points = this.#moved();
    trace(points.length > 1 ? "sketch" : "tape", points.length > 1 ? points : [this.from, ...points], !this.drawing.matches(".line, .spot"));
  }

  cancel() {
    clear();
  }

  drop() {
    const moved = this.#moved();
    const points = this.drawing.matches(".box") ? [moved[0], moved[2]] : moved;
    clear();
    post(this.drawing.dataset.url, { points: points.map(pair).join(",") });
  }
}
