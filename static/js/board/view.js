// Which part of the board is in sight. It is kept here, so the server can draw the board again without moving it.

export const stage = document.getElementById("stage");
export const cloth = () => document.getElementById("cloth");

const LEGIBLE = 22; // pixels to the inch
const CLOSEST = 160;
const NAMED = 52;
const MARGIN = 0.5;
const BARS = [1, 2, 5, 10, 20, 50];

const view = { x: 0, y: 0, scale: 1 }; // the middle, in inches
let chosen = false; // by the person; until then the view follows the size of the stage
let framed = "";

const size = () => ({ width: Number(cloth().dataset.width), height: Number(cloth().dataset.height) });
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const scaleFor = (width, height) => Math.min(stage.clientWidth / width, stage.clientHeight / height);
const wholeScale = () => scaleFor(size().width + 2 * MARGIN, size().height + 2 * MARGIN);

export const middle = () => ({ x: view.x, y: view.y });
export const inchesIn = (pixels) => pixels / view.scale;
export const onBoard = ({ x, y }) => ({ x: clamp(x, 0, size().width), y: clamp(y, 0, size().height) });

export function placeOf(token) {
  const [x, y] = token.dataset.at.split(" ").map(Number);
  return { x, y };
}

export function pointAt({ clientX, clientY }) {
  const box = stage.getBoundingClientRect();
  return {
    x: view.x + inchesIn(clientX - box.left - box.width / 2),
    y: view.y + inchesIn(clientY - box.top - box.height / 2),
  };
}

/** The whole board or, where that would be too small to play on, the part with the figures. */
function frame() {
  const { width, height } = size();
  Object.assign(view, { x: width / 2, y: height / 2, scale: wholeScale() });
  const places = [...stage.querySelectorAll("#tokens .token")].map(placeOf);
  if (view.scale >= LEGIBLE || !places.length || !stage.closest(".table")) return;
  const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  view.scale = clamp(scaleFor(right - left + 2.5, bottom - top + 2.5), view.scale, LEGIBLE * 1.2);
  const centred = (mid, whole, seen) => (seen >= whole ? whole / 2 : clamp(mid, seen / 2 - MARGIN, whole - seen / 2 + MARGIN));
  view.x = centred((left + right) / 2, width, inchesIn(stage.clientWidth));
  view.y = centred((top + bottom) / 2, height, inchesIn(stage.clientHeight));
}

export function show() {
  if (!cloth() || !stage.clientWidth || !stage.clientHeight) return;
  const occasion = JSON.stringify([size(), chosen || [stage.clientWidth, Math.round(stage.clientHeight / 150)]]);
  if (occasion !== framed && !chosen) frame();
  framed = occasion;
  Object.assign(view, onBoard(view));
  const [width, height] = [inchesIn(stage.clientWidth), inchesIn(stage.clientHeight)];
  for (const svg of [cloth(), stage.querySelector(".overlay")]) {
    svg.setAttribute("viewBox", `${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`);
  }
  const bar = BARS.find((inches) => inches * view.scale >= 40) ?? BARS.at(-1);
  stage.querySelector(".scale").textContent = `${bar}″`;
  stage.style.setProperty("--bar", `${bar * view.scale}px`);
  stage.style.setProperty("--px", inchesIn(1));
  stage.classList.toggle("close", view.scale >= NAMED);
}

/** From now on the view is the person's own, and nothing else moves it. */
export function hold() {
  chosen = true;
}

export function fit() {
  Object.assign(view, { x: size().width / 2, y: size().height / 2, scale: wholeScale() });
  hold();
  show();
}

export function pan(across, down) {
  view.x += inchesIn(across);
  view.y += inchesIn(down);
  hold();
  show();
}

export function zoom(factor, about = middle()) {
  const scale = clamp(view.scale * factor, Math.min(wholeScale() * 0.7, LEGIBLE), CLOSEST);
  view.x = about.x + ((view.x - about.x) * view.scale) / scale;
  view.y = about.y + ((view.y - about.y) * view.scale) / scale;
  view.scale = scale;
  hold();
  show();
}

export function bringIntoSight({ x, y }) {
  const beyond = (offset, room) => offset - clamp(offset, 30 - room / 2, room / 2 - 30);
  const [across, down] = [beyond((x - view.x) * view.scale, stage.clientWidth), beyond((y - view.y) * view.scale, stage.clientHeight)];
  if (across || down) pan(across, down);
}

export function centreOn({ x, y }) {
  Object.assign(view, { x, y });
  hold();
  show();
}

new ResizeObserver(show).observe(stage);
