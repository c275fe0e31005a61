// The way that a figure would go, drawn while it is dragged or its move is proposed.

import { byId, pair } from "../marks.js";
import { pathThrough, pointOf, radiusOf, tokenOf } from "./parts.js";

const ring = ({ x, y }, radius) => `M${pair({ x: x - radius, y })}a${radius} ${radius} 0 1 0 0-.001Z`;

function set(name, d) {
  for (const path of byId(`board-${name}`).children) path.setAttribute("d", d);
}

/** `rest` is what lies beyond the figure's allowance, and `others` are the ways of the rest of its group. */
export function drawRoute(id, { path = [], rest = [], others = [] }) {
  const ways = [{ id, path }, ...others].filter((each) => each.path.length && tokenOf(each.id));
  set("route", ways.map((each) => pathThrough(each.path)).join(""));
  set("rest", pathThrough(rest));
  set("ends", ways.map((each) => ring(pointOf(each.path.at(-1)), radiusOf(tokenOf(each.id)))).join(""));
}

/** Where the pointer holds the figure, which never waits for the server. */
export function drawHeld(at, radius) {
  set("held", at ? ring(at, radius) : "");
}

export function wipeRoute() {
  drawRoute("", {});
  drawHeld();
}
