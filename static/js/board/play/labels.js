// The words beside tokens: odds above, and name and state below wherever there is room. They keep their size on screen.

import { byId, pair } from "../marks.js";
import { inchesIn, placeOf, stage } from "../view.js";
import { board, radiusOf, svg, tokens } from "./parts.js";

const LINE = 14; // pixels
const PILL = 16;
const CROWDED = 0.8; // the size of odds for which there is no room, and which lie on their token
const FOREMOST = ".selected, .targeted, :focus-visible";
const layer = byId("board-labels");
const ruler = document.createElement("canvas").getContext("2d");
const widths = new Map();

let odds = new Map(); // by figure: { brief, chance, guess }
let drawn = new Map(); // by all that a label is made from
let inch; // in pixels, when they were drawn
let frame;

function widthOf(text) {
  if (!widths.size) ruler.font = `700 12px ${getComputedStyle(stage).getPropertyValue("--sans")}`;
  if (!widths.has(text)) widths.set(text, ruler.measureText(text).width);
  return widths.get(text);
}

const box = (x, top, width, height) => ({ left: x - width / 2, right: x + width / 2, top, bottom: top + height });
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function caption(token, lines) {
  const isState = (line) => line === token.dataset.state;
  const spans = lines.map((line, index) =>
    svg("tspan", { x: 0, y: LINE * (index + 1), class: isState(line) ? "state-word" : "" }, line),
  );
  return svg("text", { class: "caption" }, ...spans);
}

function pill(token, text, { guess }, hasRoom) {
  const width = widthOf(text) + 10;
  return svg(
    "g",
    { class: `odds-pill${guess ? " guess" : ""}${hasRoom ? " roomy" : ""}`, "data-for": token.dataset.id },
    svg("rect", { x: -width / 2, y: -PILL - 2, width, height: PILL, rx: PILL / 2 }),
    svg("text", { y: -6 }, text),
  );
}

function draw() {
  cancelAnimationFrame(frame);
  frame = undefined;
  inch = 1 / inchesIn(1);
  const places = tokens().map((token) => {
    const { x, y } = placeOf(token);
    return { token, x: x * inch, y: y * inch, radius: radiusOf(token) * inch, isForemost: token.matches(FOREMOST) };
  });
  const taken = places.map(({ x, y, radius }) => box(x, y - radius, 2 * radius, 2 * radius));
  const isFree = (wanted) => !taken.some((each) => overlap(each, wanted));
  const next = new Map();

  function put(made, { x, y, size = 1 }, make) {
    const key = JSON.stringify(made);
    const label = drawn.get(key) ?? layer.appendChild(make());
    const transform = `translate(${pair({ x: x / inch, y: y / inch })}) scale(${(size / inch).toFixed(5)})`;
    if (label.getAttribute("transform") !== transform) label.setAttribute("transform", transform);
    next.set(key, label);
  }

  places.sort((one, other) => other.isForemost - one.isForemost);
  const targets = places.filter(({ token }) => odds.has(token.dataset.id));
  const roomAbove = ({ x, y, radius }, text) => box(x, y - radius - PILL - 2, widthOf(text) + 10, PILL);
  for (const target of targets) {
    target.room = roomAbove(target, odds.get(target.token.dataset.id).chance);
    target.hasRoom = isFree(target.room);
    if (target.hasRoom) taken.push(target.room);
  }
  for (const target of targets) {
    const { token, x, y, radius, room, hasRoom } = target;
    const its = odds.get(token.dataset.id);
    const wide = roomAbove(target, its.brief);
    const isWide = hasRoom && !taken.some((each) => each !== room && overlap(each, wide));
    if (isWide) taken.push(wide);
    const text = isWide ? its.brief : its.chance;
    const place = hasRoom ? { x, y: y - radius } : { x, y: y - radius + PILL / 2, size: CROWDED };
    put([token.id, text, its.guess, hasRoom], place, () => pill(token, text, its, hasRoom));
  }
  for (const { token, x, y, radius, isForemost } of places) {
    const { name, state } = token.dataset;
    const room = (lines) => box(x, y + radius + 3, Math.max(...lines.map(widthOf)), LINE * lines.length);
    const choices = state ? [[name, state], [state]] : [[name]];
    const lines = choices.find((each) => isFree(room(each))) ?? (isForemost ? choices[0] : undefined);
    if (!lines) continue;
    taken.push(room(lines));
    put([token.id, lines], { x, y: y + radius + 2 }, () => caption(token, lines));
  }
  for (const [key, label] of drawn) if (!next.has(key)) label.remove();
  drawn = next;
}

export function drawLabels() {
  if (!frame) frame = requestAnimationFrame(draw);
}

export function showOdds(byFigure) {
  odds = byFigure;
  drawLabels();
}

/** The labels of a figure, which wait out of sight while it travels. */
export const labelsOf = (token) => [...drawn].filter(([key]) => key.includes(token.id)).map(([, label]) => label);

stage.addEventListener("view", () => inch !== 1 / inchesIn(1) && drawLabels());
stage.addEventListener("focusin", ({ target }) => target.matches(".token") && drawLabels());
board.addEventListener("board:selected", drawLabels);
document.addEventListener("live:after", draw);
drawLabels();
