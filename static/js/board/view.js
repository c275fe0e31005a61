// Which part of the board is in sight. It is kept here, so the server can draw the board again without moving it.

export const stage = document.getElementById("stage");
export const cloth = () => document.getElementById("cloth");

const SMALLEST_TOKEN = 32; // pixels across, when a table opens
const FURTHEST = 22; // pixels to the inch to which even a small board can be zoomed out
const CLOSEST = 160;
const MARGIN = 0.5;
const AROUND = 4; // inches: the least that a shared screen shows beyond the figures, and the steps in which it follows
const BARS = [1, 2, 5, 10, 20, 50];

const view = { x: 0, y: 0, scale: 1 }; // the middle in inches, and pixels to the inch
let room = { width: stage.clientWidth, height: stage.clientHeight }; // kept, since measuring it lays the page out
let chosen = false; // by the person; until then the view follows the size of the stage
let overhang = 0; // pixels by which the middle may pass the board's foot, to lift that above a sheet
let framed = "";
let barScale;

const size = () => ({ width: Number(cloth().dataset.width), height: Number(cloth().dataset.height) });
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const scaleFor = (width, height) => Math.min(room.width / width, room.height / height);
const wholeScale = () => scaleFor(size().width + 2 * MARGIN, size().height + 2 * MARGIN);

export const middle = () => ({ x: view.x, y: view.y });
export const extent = () => ({ ...room, scale: view.scale });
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

/** The part of the board that is in sight, with `spare` pixels more on each side. */
export function boxInSight(spare = 0) {
  const [across, down] = [inchesIn(room.width / 2 + spare), inchesIn(room.height / 2 + spare)];
  return { left: view.x - across, top: view.y - down, right: view.x + across, bottom: view.y + down };
}

/** The middle of these places along one axis, if they all fit in `seen` inches. */
function middleOf(values, seen) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return high - low + 2 <= seen ? (low + high) / 2 : undefined;
}

/** The box round the figures, on a shared screen whose board may be mostly unexplored. */
function boxToFollow() {
  const places = stage.matches(".shared .fogged") ? [...stage.querySelectorAll("#tokens .token")].map(placeOf) : [];
  if (!places.length) return undefined;
  const corner = (most, round, beyond) => {
    const along = (axis) => (round(most(...places.map((each) => each[axis])) / AROUND) + beyond) * AROUND;
    return onBoard({ x: along("x"), y: along("y") });
  };
  return [corner(Math.min, Math.floor, -1), corner(Math.max, Math.ceil, 1)];
}

function frameBox([low, high]) {
  const scale = scaleFor(high.x - low.x + 2 * MARGIN, high.y - low.y + 2 * MARGIN);
  Object.assign(view, { x: (low.x + high.x) / 2, y: (low.y + high.y) / 2, scale });
}

/** The whole board or, where that would be too small to play on, the part with the viewer's own figures. */
function frame() {
  const { width, height } = size();
  Object.assign(view, { x: width / 2, y: height / 2, scale: wholeScale() });
  const tokens = [...stage.querySelectorAll("#tokens .token")];
  if (!tokens.length || !stage.closest(".table")) return;
  const legible = SMALLEST_TOKEN / (2 * Math.min(...tokens.map(({ dataset }) => Number(dataset.radius))));
  if (view.scale >= legible) return;
  view.scale = legible;
  const own = [".mine", ".party", ".token"].map((kind) => tokens.filter((each) => each.matches(kind)));
  const ours = own.find((each) => each.length);
  for (const [axis, whole, seen] of [
    ["x", width, inchesIn(room.width)],
    ["y", height, inchesIn(room.height)],
  ]) {
    const along = (some) => some.map((each) => placeOf(each)[axis]);
    const wanted = middleOf(along(tokens), seen) ?? middleOf(along(ours), seen) ?? along(ours)[0];
    view[axis] = seen >= whole ? whole / 2 : clamp(wanted, seen / 2 - MARGIN, whole - seen / 2 + MARGIN);
  }
}

function showScale() {
  if (barScale === view.scale) return;
  barScale = view.scale;
  const bar = BARS.find((inches) => inches * view.scale >= 40) ?? BARS.at(-1);
  const element = stage.querySelector(".scale");
  element.textContent = `${bar}″`;
  element.style.setProperty("--bar", `${bar * view.scale}px`);
}

export function setViewBoxes(selector, { left, top, right, bottom }) {
  const viewBox = `${left} ${top} ${right - left} ${bottom - top}`;
  for (const svg of stage.querySelectorAll(selector)) {
    if (svg.getAttribute("viewBox") !== viewBox) svg.setAttribute("viewBox", viewBox); // which lays it out again
  }
}

export function show() {
  if (!cloth() || !room.width || !room.height) return;
  const followed = boxToFollow();
  const occasion = JSON.stringify([size(), chosen || [room.width, Math.round(room.height / 150), followed]]);
  if (occasion !== framed && !chosen) {
    if (followed) frameBox(followed);
    else frame();
  }
  framed = occasion;
  Object.assign(view, { x: onBoard(view).x, y: clamp(view.y, 0, size().height + inchesIn(overhang)) });
  setViewBoxes(".cloth, .overlay", boxInSight());
  showScale();
  stage.dispatchEvent(new Event("view"));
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
  const scale = clamp(view.scale * factor, Math.min(wholeScale() * 0.7, FURTHEST), CLOSEST);
  view.x = about.x + ((view.x - about.x) * view.scale) / scale;
  view.y = about.y + ((view.y - about.y) * view.scale) / scale;
  view.scale = scale;
  hold();
  show();
}

export function centreOn({ x, y }) {
  Object.assign(view, { x, y });
  hold();
  show();
}

/** `covered` is how many pixels at the foot of the stage lie under a sheet. */
export function bringIntoSight({ x, y }, covered = 0) {
  const beyond = (inches, pixels, lost) =>
    inches * view.scale - clamp(inches * view.scale, 30 - pixels / 2, pixels / 2 - 30 - lost);
  const [across, down] = [beyond(x - view.x, room.width, 0), beyond(y - view.y, room.height, covered)];
  overhang = Math.max(overhang, covered / 2);
  if (across || down) pan(across, down);
}

/** Pans, if a place is near the edge of the view, so that there is ground beyond it to walk on to. */
export function showAround({ x, y }) {
  const spare = inchesIn(Math.min(room.width, room.height) / 5);
  for (const way of [-spare, spare]) bringIntoSight(onBoard({ x: x + way, y: y + way }));
}

/** Once a sheet is gone, a board that was lifted above it comes down again to fill the stage. */
export function lower() {
  if (!overhang || !cloth()) return;
  overhang = 0;
  const { height } = size();
  view.y = Math.min(view.y, Math.max(height / 2, height + MARGIN - inchesIn(room.height / 2)));
  show();
}

stage.addEventListener("scenery", () => boxToFollow() && show()); // which says whether there is fog

new ResizeObserver(() => {
  room = { width: stage.clientWidth, height: stage.clientHeight };
  show();
}).observe(stage);
