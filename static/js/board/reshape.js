// Dragging a drawing: by a corner to reshape it, or by any other part to move all of it.

import { scenery } from "./cloth/layers.js";
import { outlineOf } from "./cloth/shapes.js";
import { apart, boxAround, byId, clear, pair, post, trace } from "./marks.js";
import { asPoint, drawingsNear, isSnapping, reach, snapped, stretchNear } from "./snapping.js";
import { onBoard } from "./view.js";

const ANY_ID = "00000000-0000-0000-0000-000000000000";

const cornersOf = (drawing) => outlineOf(drawing).map(asPoint);
const cornerAt = (drawing, point) => cornersOf(drawing).findIndex((each) => apart(each, point) < reach());

export const urlOf = ({ id }) => byId("layers").dataset.featureUrl.replace(ANY_ID, id);

/** The drawing that an element stands for, if any. */
export function drawingOf(element) {
  const id = element.closest("[data-points]")?.id.replace("feature-", "");
  return id && scenery.drawings.find((each) => each.id === id);
}

/** The drawing that was pressed. Most walls have no element, so they are found by their place. */
export function drawingAt(target, point) {
  const pressed = drawingOf(target);
  if (pressed && ["line", "spot"].includes(pressed.shape)) return pressed;
  return stretchNear(point, reach())?.drawing ?? pressed;
}

export class Reshape {
  /** Whatever was pressed, unless that was the corner of some other drawing. */
  static at(target, point) {
    const pressed = drawingAt(target, point);
    const near = [pressed, ...drawingsNear(point, reach()).reverse()];
    const drawing = near.find((each) => each && cornerAt(each, point) >= 0) ?? pressed;
    return drawing ? new Reshape(drawing, point, cornerAt(drawing, point)) : undefined;
  }

  constructor(drawing, from, corner = -1) {
    clear();
    const corners = cornersOf(drawing);
    Object.assign(this, { drawing, corner, corners, from: from ?? corners[0], to: from ?? corners[0] });
    this.snaps = Boolean(from) && drawing.shape !== "spot"; // the arrow keys move it by exact steps
  }

  #placed(point) {
    return this.snaps ? snapped(point, this.drawing) : onBoard(point);
  }

  #moved() {
    const { corners, corner, from, to } = this;
    if (corner >= 0 && this.drawing.shape === "box") return boxAround(this.#placed(to), corners[(corner + 2) % 4]);
    if (corner >= 0) return corners.map((each) => (apart(each, corners[corner]) ? each : this.#placed(to)));
    const first = this.#placed({ x: corners[0].x + to.x - from.x, y: corners[0].y + to.y - from.y });
    const shift = { x: first.x - corners[0].x, y: first.y - corners[0].y };
    // It stops at the board's edge, where it would otherwise be squashed.
    for (const { x, y } of corners) {
      const held = onBoard({ x: x + shift.x, y: y + shift.y });
      Object.assign(shift, { x: held.x - x, y: held.y - y });
    }
    return corners.map(({ x, y }) => ({ x: x + shift.x, y: y + shift.y }));
  }

  reach(point) {
    this.to = onBoard(point);
    const { shape } = this.drawing;
    if (shape === "spot") trace("tape", [this.from, ...this.#moved()]);
    else trace(shape === "line" ? "tape" : "sketch", this.#moved(), shape !== "line");
  }

  cancel() {
    clear();
  }

  drop() {
    const moved = this.#moved();
    const points = this.drawing.shape === "box" ? [moved[0], moved[2]] : moved;
    clear();
    post(urlOf(this.drawing), { points: points.map(pair).join(","), joined: isSnapping() ? "yes" : "" });
  }
}
