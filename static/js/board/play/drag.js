// Moving a figure. The server finds the route and says what the rules allow; nothing is worked out here.

import { apart, byId, clear, pair, post, read } from "../marks.js";
import { walkOf } from "../places/walking.js";
import { cloth, onBoard, placeOf } from "../view.js";
import { announce, ask, board, radiusOf } from "./parts.js";
import { drawHeld, drawRoute, wipeRoute } from "./route.js";
import { movers } from "./selected.js";

const PAUSE = 60; // milliseconds between questions, which leaves the server and the page time for other things

let newest;

const report = ({ measure, note, tone }) => read(measure, note, tone);

export class Drag {
  #asking = false;
  #over = false;

  /** `onMeasured` is given each of the server's answers. */
  constructor(token, { gait = byId("board-gait")?.value ?? "", onMeasured = report } = {}) {
    clear();
    newest = this;
    Object.assign(this, { start: placeOf(token), to: placeOf(token), radius: radiusOf(token), onMeasured });
    this.values = { figure: token.dataset.id, start: token.dataset.at, move: cloth().dataset.move, gait };
    const walk = walkOf(token, gait);
    this.url = walk?.url ?? board.dataset.moveUrl;
    if (walk) this.values.together = walk.together;
    const group = movers();
    if (group.length > 1 && group.includes(token)) this.values.group = group.map((each) => each.dataset.id).join(",");
  }

  reach(point) {
    this.to = onBoard(point);
    drawHeld(this.to, this.radius);
    this.#measure();
  }

  /** One question at a time, and always about the newest place. */
  async #measure() {
    if (this.#asking) return;
    this.#asking = true;
    const asked = this.to;
    const answer = await ask(this.url, { ...this.values, to: pair(asked) });
    if (this.#over) return;
    drawRoute(this.values.figure, answer ?? {});
    this.onMeasured(answer ?? { measure: `${apart(this.start, asked).toFixed(1)}″` });
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    this.#asking = false;
    if (asked !== this.to && !this.#over) this.#measure();
  }

  cancel() {
    this.#over = true;
    wipeRoute();
    clear();
  }

  async drop() {
    this.#over = true;
    announce("token", { id: this.values.figure, dragged: true });
    await post(this.url, { ...this.values, to: pair(this.to) });
    if (newest !== this) return;
    wipeRoute();
    const offered = byId("board-offer").querySelector("button");
    if (offered) {
      read("");
      offered.focus({ preventScroll: true });
    } else {
      clear();
    }
  }
}

byId("board-offer").addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.status === 204) clear();
});
