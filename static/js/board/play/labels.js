// The words beside tokens: odds above, and name and state below wherever there is room. They keep their size on screen.

import { byId, pair } from "../marks.js";
import { boxInSight, inchesIn, placeOf, stage } from "../view.js";
import { board, radiusOf, svg, tokens } from "./parts.js";

const LINE = 14; // pixels
const PILL = 16;
const CROWDED = 0.8; // the size of odds for which there is no room, and which lie on their token
const ORDER_SIZE = 0.055; // of an order's word, for each pixel of its token's radius
const AT_EDGE = 4; // targets out of view whose odds are shown at the edge
const AT_HAND = 1.15; // and their size, which is for a finger
const FOREMOST = ".selected, .targeted, :focus-visible";
const layer = byId("board-labels");
const ruler = document.createElement("canvas").getContext("2d");
const widths = new Map();

let odds = new Map(); // by figure: { brief, chance, guess, order }
let drawn = new Map(); // by all that a label is made from
let inch; // in pixels, when they were drawn
let drawnIn; // the part of the board that was then in view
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

/** The labels of one drawing, in pixels from the board's corner. Each takes room from those that come after it. */
class Sheet {
  labels = new Map();

  constructor(places) {
    this.taken = places.map(({ x, y, radius }) => box(x, y - radius, 2 * radius, 2 * radius));
  }

  isFree(wanted, but) {
    return !this.taken.some((each) => each !== but && overlap(each, wanted));
  }

  /** `made` is all that the label is made from, by which one that is already there is kept. */
  put(made, { x, y, size = 1 }, make) {
    const key = JSON.stringify(made);
    const label = drawn.get(key) ?? layer.appendChild(make());
    const transform = `translate(${pair({ x: x / inch, y: y / inch })}) scale(${(size / inch).toFixed(5)})`;
    if (label.getAttribute("transform") !== transform) label.setAttribute("transform", transform);
    this.labels.set(key, label);
  }
}

const pillRoom = (x, bottom, text) => box(x, bottom - PILL - 2, widthOf(text) + 10, PILL);

/** Every target gets its chance, and then its odds in words if there is room for those too. */
function putOdds(sheet, targets) {
  const rooms = targets.map(({ x, y, radius, its }) => {
    const room = pillRoom(x, y - radius, its.chance);
    if (!sheet.isFree(room)) return undefined;
    sheet.taken.push(room);
    return room;
  });
  for (const [index, { token, x, y, radius, its }] of targets.entries()) {
    const hasRoom = Boolean(rooms[index]);
    const wide = pillRoom(x, y - radius, its.brief);
    const isWide = hasRoom && sheet.isFree(wide, rooms[index]);
    if (isWide) sheet.taken.push(wide);
    const text = isWide ? its.brief : its.chance;
    const place = hasRoom ? { x, y: y - radius } : { x, y: y - radius + PILL / 2, size: CROWDED };
    sheet.put([token.id, text, its.guess, hasRoom], place, () => pill(token, text, its, hasRoom));
  }
}

/** Targets out of view wait at the edge that is nearest to them, where they can be picked. */
function putAtEdge(sheet, targets, view) {
  for (const { token, x, y, its } of targets.slice(0, AT_EDGE)) {
    const arrow = (x < view.left && "←") || (x > view.right && "→") || (y < view.top ? "↑" : "↓");
    const text = `${token.dataset.name} · ${its.chance} ${arrow}`;
    const half = ((widthOf(text) + 10) * AT_HAND) / 2 + 4;
    const across = Math.min(Math.max(x, view.left + half), view.right - half);
    const first = Math.min(Math.max(y, view.top + 80), view.bottom - 40);
    const roomAt = (down) => box(across, down - 28, 2 * half, 28);
    const down = [0, 1, -1, 2, -2, 3, -3, 4, -4]
      .map((rows) => first + rows * 30)
      .find((each) => each >= view.top + 80 && each <= view.bottom && sheet.isFree(roomAt(each)));
    if (down === undefined) continue;
    sheet.taken.push(roomAt(down));
    sheet.put([token.id, text], { x: across, y: down, size: AT_HAND }, () => pill(token, text, its, true));
  }
}

/** The room that the referee's board takes to write each order over its token. */
function roomsOfOrders() {
  return [...stage.querySelectorAll('.order-marks [data-duty]:not([data-duty=""])')].map((mark) => {
    const [{ x, y }, radius] = [placeOf(mark), mark.dataset.radius * inch];
    return box(x * inch, y * inch - 1.65 * radius, widthOf(mark.dataset.duty) * ORDER_SIZE * radius, 0.65 * radius);
  });
}

function putCaption(sheet, { token, x, y, radius }) {
  const { name, state } = token.dataset;
  const choices = state ? [[name, state], [state]] : [[name]];
  const below = y + radius + 2;
  const room = (lines, top) => box(x, top + 2, Math.max(...lines.map(widthOf)), LINE * lines.length - 2);
  const places = choices.flatMap((lines) => [
    [lines, below],
    [lines, y - radius - 7 - LINE * lines.length],
  ]);
  const found = places.find((each) => sheet.isFree(room(...each)));
  const [lines, top] = found ?? (token.matches(":focus-visible") ? places[0] : []);
  if (!lines) return;
  sheet.taken.push(room(lines, top));
  sheet.put([token.id, lines], { x, y: top }, () => caption(token, lines));
}

function draw() {
  cancelAnimationFrame(frame);
  frame = undefined;
  inch = 1 / inchesIn(1);
  drawnIn = JSON.stringify(boxInSight());
  const view = Object.fromEntries(Object.entries(boxInSight()).map(([edge, inches]) => [edge, inches * inch]));
  const places = tokens().map((token) => {
    const { x, y } = placeOf(token);
    return { token, x: x * inch, y: y * inch, radius: radiusOf(token) * inch, its: odds.get(token.dataset.id) };
  });
  const sheet = new Sheet(places);
  const isInView = ({ x, y }) => overlap(view, box(x, y, 0, 0));
  const targets = places.filter(({ its }) => its).sort((one, other) => one.its.order - other.its.order);
  putOdds(sheet, targets.filter(isInView));
  putAtEdge(
    sheet,
    targets.filter((each) => !isInView(each)),
    view,
  );
  sheet.taken.push(...roomsOfOrders());
  const foremost = new Set(stage.querySelectorAll(FOREMOST));
  places.sort((one, other) => foremost.has(other.token) - foremost.has(one.token));
  for (const place of places) putCaption(sheet, place);
  for (const [key, label] of drawn) if (!sheet.labels.has(key)) label.remove();
  drawn = sheet.labels;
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

// Of all the labels, only those at the edge follow a pan.
stage.addEventListener("view", () => {
  if (inch !== 1 / inchesIn(1) || (odds.size && JSON.stringify(boxInSight()) !== drawnIn)) drawLabels();
});
stage.addEventListener("focusin", ({ target }) => target.matches(".token") && drawLabels());
board.addEventListener("board:selected", drawLabels);
document.addEventListener("live:after", ({ detail: { regions } }) => {
  if (!regions || regions.includes("board") || regions.includes("orders")) draw();
});
drawLabels();
