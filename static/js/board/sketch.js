// The ruler and the referee's drawings: swept out in one stroke, or marked point by point.

import { apart, boxAround, byId, clear, cursor, pair, read, trace } from "./marks.js";
import { isSnapping, openingAt, reach, snapped } from "./snapping.js";
import { onBoard } from "./view.js";

const MAX_POINTS = 150;
const STRAIGHT = 0.16; // how far a stroke may bow, as a share of its length, and still mean a box

// For each form: how many points it needs, whether it takes more, whether it snaps, and how it is explained.
const FORMS = {
  ruler: { needs: 2, hint: "Drag, or pick two points." },
  spot: { needs: 1, hint: "Pick its place." },
  room: { needs: 2, snaps: true, hint: "Drag across it, or pick two opposite corners." },
  opening: { needs: 2, snaps: true, hint: "Pick a place in a wall, or drag for another width." },
  line: { needs: 2, snaps: true, isOpenEnded: true, hint: "Drag along it, or pick its corners, the last one twice." },
  area: { needs: 3, snaps: true, isOpenEnded: true, hint: "Drag across it, draw round it, or pick its corners." },
};

const inches = (length) => `${Number(length.toFixed(1))}″`;

function isStraight(points) {
  const [from, to] = [points[0], points.at(-1)];
  const bow = ({ x, y }) => Math.abs((x - from.x) * (to.y - from.y) - (y - from.y) * (to.x - from.x));
  return points.every((each) => bow(each) <= STRAIGHT * apart(from, to) ** 2);
}

export class Sketch {
  points = [];

  /** `send` is given the finished points as text. The ruler has none. */
  constructor(form, send) {
    Object.assign(this, { form, send }, FORMS[form]);
  }

  #placed(point) {
    if (this.form === "room" && isSnapping()) {
      const [near, drawn] = [snapped(point), onBoard(point)];
      const whole = (axis) => (near[axis] === drawn[axis] ? Math.round(drawn[axis]) : near[axis]);
      return onBoard({ x: whole("x"), y: whole("y") });
    }
    return this.snaps ? snapped(point) : onBoard(point);
  }

  #show(points) {
    const [first, last] = [points[0], points.at(-1)];
    if (this.form === "room") {
      trace("sketch", boxAround(first, last), true);
      read(`${inches(Math.abs(last.x - first.x))} × ${inches(Math.abs(last.y - first.y))}`);
    } else if (this.form === "area") {
      trace("sketch", points, true);
    } else if (points.length > 1) {
      trace("tape", points);
      read(`${apart(points.at(-2), last).toFixed(1)}″`);
    }
  }

  /** Shows what would follow if this point were marked. */
  preview(point) {
    const placed = this.#placed(point);
    const opening = this.form === "opening" && !this.points.length && openingAt(point);
    if (this.snaps) cursor(placed);
    if (this.points.length) this.#show([...this.points, placed]);
    else if (this.form === "opening") trace("tape", opening || []);
  }

  /** Marking the last point again, or coming round to the first, finishes it. */
  mark(point) {
    const opening = this.form === "opening" && !this.points.length && openingAt(point);
    if (opening) return this.finish(opening);
    const [placed, first] = [this.#placed(point), this.points[0]];
    const isAgain = (other) => other && apart(other, placed) < Math.min(reach(), 0.24);
    if (isAgain(this.points.at(-1))) return this.finish();
    if (this.points.length > 2 && isAgain(first)) {
      return this.finish(this.form === "line" ? [...this.points, first] : this.points);
    }
    if (!first) clear();
    this.points.push(placed);
    this.#show(this.points);
    if (!this.isOpenEnded && this.points.length === this.needs) return this.finish();
    byId("board-corners").hidden = !this.isOpenEnded;
    return undefined;
  }

  takeBack() {
    this.points.pop();
    clear();
    if (this.points.length) this.#show(this.points);
    byId("board-corners").hidden = !this.points.length;
  }

  /** An area's stroke so far, or the box that it spans if it is straight. */
  #swept(point) {
    if (this.form === "spot") return [onBoard(point)];
    if (this.form !== "area") return [...this.points, this.#placed(point)];
    const stroke = [...this.points, onBoard(point)];
    return isStraight(stroke) ? boxAround(stroke[0], this.#placed(point)) : stroke;
  }

  sweep(from, point) {
    if (!this.points.length) {
      clear();
      this.points.push(this.#placed(from));
    }
    if (this.form === "area" && apart(this.points.at(-1), point) > reach()) this.points.push(onBoard(point));
    this.#show(this.#swept(point));
  }

  release(point) {
    const points = this.#swept(point);
    this.#show(points);
    this.finish(points);
  }

  finish(points = this.points) {
    if (points.length < this.needs) return;
    const every = Math.ceil(points.length / (MAX_POINTS - 1));
    const kept = points.filter((_, index) => index % every === 0 || index === points.length - 1);
    this.points = [];
    this.send?.(kept.map(pair).join(","));
  }
}
