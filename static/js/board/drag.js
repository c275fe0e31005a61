// Dragging a figure. The server measures the move and says what the rules allow; nothing is worked out here.

import { apart, byId, clear, ghost, pair, post, read, trace } from "./marks.js";
import { cloth, onBoard, placeOf } from "./view.js";

const board = byId("board");

export class Drag {
  #asking = false;
  #over = false;

  constructor(token) {
    clear();
    this.start = this.to = placeOf(token);
    this.radius = token.dataset.radius;
    const group = token.matches(".selected") ? [...board.querySelectorAll("#tokens .selected.movable")] : [];
    this.others = group
      .filter((each) => each !== token)
      .map((each) => ({ ...placeOf(each), radius: Number(each.dataset.radius) }));
    this.values = {
      figure: token.dataset.id,
      start: token.dataset.at,
      move: cloth().dataset.move,
      gait: byId("board-gait")?.value ?? "",
    };
    if (this.others.length) this.values.group = group.map((each) => each.dataset.id).join(",");
  }

  reach(point) {
    this.to = onBoard(point);
    this.#draw(this.to);
    this.#measure();
  }

  #draw(to) {
    trace("tape", [this.start, to]);
    ghost(to, this.radius);
    const rings = this.others.map(({ x, y, radius }) => {
      const left = { x: x + to.x - this.start.x - radius, y: y + to.y - this.start.y };
      return `M${pair(left)}a${radius} ${radius} 0 1 0 0-.001`;
    });
    byId("board-sketch").setAttribute("d", rings.join(""));
  }

  /** One question at a time, and always about the newest place. */
  async #measure() {
    if (this.#asking) return;
    this.#asking = true;
    const asked = this.to;
    const query = new URLSearchParams({ ...this.values, to: pair(asked) });
    const answer = await fetch(`${board.dataset.moveUrl}?${query}`)
      .then((sent) => sent.json())
      .catch(() => null);
    this.#asking = false;
    if (this.#over) return;
    if (answer) read(answer.measure, answer.note, answer.tone);
    else read(`${apart(this.start, asked).toFixed(1)}″`);
    if (asked !== this.to) this.#measure();
    else if (answer) this.#draw({ x: answer.to[0], y: answer.to[1] });
  }

  cancel() {
    this.#over = true;
    clear();
  }

  async drop() {
    this.#over = true;
    byId("board-proposal").hidden = true;
    htmx.trigger(board, "board:token", { id: this.values.figure, dragged: true });
    const drawn = byId("board-tape").getAttribute("d");
    await post(board.dataset.moveUrl, { ...this.values, to: pair(this.to) });
    const offered = byId("board-offer").querySelector("button");
    if (offered) {
      read("", "", "warn");
      offered.focus({ preventScroll: true });
    } else if (drawn === byId("board-tape").getAttribute("d")) {
      clear();
    }
  }
}

byId("board-offer").addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.status === 204) clear();
});
