// Drawing the region by pointer and by keyboard. Each gesture opens one of the server's dialogs, or moves a place.

const SIZE = 1000; // the server counts thousandths of the map's width and height
const SLOP = 6; // pixels that a pointer may move and still have tapped
const PAUSE = 400; // after the last arrow key, before the place is saved
const ARROWS = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };

const drawnMap = () => document.querySelector("#map[data-drawing]");
const markAt = (target) => target.closest?.("[data-drawing] [data-place]");
const clamp = (value) => Math.min(Math.max(Math.round(value), 0), SIZE);
const unsaved = new Map(); // a timer for each place that the arrow keys have moved
let selected = ""; // the id of the place from which a way would be drawn
let drag = null;
let hasDragged = false;

function spotOf({ clientX, clientY }) {
  const box = drawnMap().getBoundingClientRect();
  return { x: clamp((SIZE * (clientX - box.left)) / box.width), y: clamp((SIZE * (clientY - box.top)) / box.height) };
}

function put(mark, spot) {
  for (const axis of ["x", "y"]) mark.parentElement.setAttribute(axis, `${(100 * spot[axis]) / SIZE}%`);
}

function save(mark, spot) {
  const map = drawnMap();
  const options = { source: map, swap: "none", values: { step: "move", ...spot } };
  htmx.ajax("POST", `${map.dataset.base}places/${mark.dataset.place}/edit/`, options).catch(() => {});
}

function select(id) {
  selected = id;
  for (const mark of document.querySelectorAll("[data-drawing] [data-place]")) {
    if (mark.dataset.place === id) mark.setAttribute("aria-current", "true");
    else mark.removeAttribute("aria-current");
  }
}

function openDialog(path) {
  select("");
  htmx.ajax("GET", drawnMap().dataset.base + path, { target: "#dialog" }).catch(() => {});
}

function tap(event) {
  const [mark, from] = [markAt(event.target), selected];
  const way = event.target.dataset.way;
  if (way) openDialog(`ways/${way}/`);
  else if (!mark) openDialog(`places/new/?${new URLSearchParams({ ...spotOf(event), from })}`);
  else if (!from) select(mark.dataset.place);
  else if (from === mark.dataset.place) openDialog(`places/${from}/edit/`);
  else openDialog(`ways/new/?from=${from}&to=${mark.dataset.place}`);
}

document.addEventListener("click", (event) => {
  if (!drawnMap()?.contains(event.target)) return;
  event.preventDefault();
  if (!(hasDragged && event.detail)) tap(event);
});

// The page is drawn again after every change, without the selection.
document.addEventListener("htmx:afterSettle", () => select(selected));

document.addEventListener("pointerdown", (event) => {
  const mark = markAt(event.target);
  hasDragged = false;
  drag = mark && event.button === 0 ? { mark, x: event.clientX, y: event.clientY } : null;
});

document.addEventListener("pointermove", (event) => {
  if (!drag) return;
  hasDragged ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > SLOP;
  if (hasDragged) put(drag.mark, spotOf(event));
});

document.addEventListener("pointerup", (event) => {
  if (drag && hasDragged) save(drag.mark, spotOf(event));
  drag = null;
});

document.addEventListener("pointercancel", () => {
  drag = null;
});

// A mark is a link, which a browser would drag away as an address.
document.addEventListener("dragstart", (event) => {
  if (drag) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const [mark, step] = [markAt(event.target), ARROWS[event.key]];
  if (event.key === "Escape") select("");
  if (!mark || !step) return;
  event.preventDefault();
  const [x, y] = ["x", "y"].map((axis) => (Number.parseFloat(mark.parentElement.getAttribute(axis)) * SIZE) / 100);
  const spot = { x: clamp(x + step[0]), y: clamp(y + step[1]) };
  put(mark, spot);
  clearTimeout(unsaved.get(mark));
  unsaved.set(mark, setTimeout(save, PAUSE, mark, spot));
});
