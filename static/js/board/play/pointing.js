// Pointing at a place for everyone at the table, and showing where others point.

import { byId, pair, post, read } from "../marks.js";
import { addTool, chooseFirstTool } from "../tools.js";
import { centreOn, inchesIn, onBoard } from "../view.js";
import { board, html, pointOf, svg } from "./parts.js";

const SHOWN = 4000; // milliseconds
const follow = byId("board-pointed");
let timer;

export function pointAt(point, gather = false) {
  const { pointUrl } = board.dataset;
  if (pointUrl) post(pointUrl, { at: pair(onBoard(point)), gather: gather ? "yes" : "" });
}

function pointer(gather, hint) {
  read("", hint);
  return {
    usesCursor: true,
    isIdle: () => true,
    tap(_, point) {
      pointAt(point, gather);
      chooseFirstTool();
    },
  };
}

addTool("point", () => pointer(false, "Pick the place to point at."));
addTool("gather", () => pointer(true, "Pick the place to bring everyone's view to."));

document.addEventListener("live:signal", ({ detail: { at, who, gather } }) => {
  const place = pointOf(at);
  if (gather) centreOn(place);
  const ping = svg(
    "g",
    { class: "ping", transform: `translate(${pair(place)}) scale(${inchesIn(1)})` },
    svg("circle", { r: 26, class: "casing" }),
    svg("circle", { r: 26 }),
    svg("text", { y: -36 }, who),
  );
  byId("board-results").append(ping);
  setTimeout(() => ping.remove(), SHOWN);

  const onclick = () => centreOn(place);
  follow.replaceChildren(html("button", { type: "button", className: "small", onclick }, `${who} points. Look there`));
  clearTimeout(timer);
  timer = setTimeout(() => follow.replaceChildren(), 2 * SHOWN);
});
