// The canvases under the tokens. While the view moves they are slid and stretched as they are, and when it rests the
// painter is asked for new ones.

import * as view from "../view.js";
import { coloursOf } from "./colours.js";
import { Scenery } from "./scenery.js";

const { stage } = view;
const SPARE = 128; // pixels painted beyond each edge of the stage
const REST = 80; // milliseconds

export const scenery = new Scenery();

let shown; // the frame that the canvases hold: a box on the board, its pixels to the inch, and its size in pixels
let asked; // the newest that the painter was asked for
let resting;
let colouredFor; // the stage's classes when the painter was last given colours

function slide() {
  const [{ scale }, seen] = [view.extent(), view.boxInSight()];
  const [across, down] = [(shown.box.left - seen.left) * scale, (shown.box.top - seen.top) * scale];
  const transform = `translate(${across}px, ${down}px) scale(${scale / shown.scale})`;
  for (const holder of stage.querySelectorAll(".layers")) {
    Object.assign(holder.style, { width: `${shown.width}px`, height: `${shown.height}px`, transform });
  }
  view.setViewBoxes(".grips", shown.box);
}

function show({ frame, images }) {
  for (const [name, image] of Object.entries(images)) {
    const canvas = stage.querySelector(`.layers canvas.${name}`);
    canvas.hidden = !image;
    canvas.getContext("bitmaprenderer").transferFromImageBitmap(image);
  }
  shown = frame;
  slide();
}

/** Safari before 16.4 cannot paint in a worker, so there the page does it itself. */
function painter() {
  if (!globalThis.OffscreenCanvas) {
    const started = import(new URL("./painter.js", import.meta.url)).then(({ startPainter }) => startPainter(show));
    return (message) => started.then((take) => take(message));
  }
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.addEventListener("message", ({ data }) => show(data));
  return (message) => worker.postMessage(message);
}

const tell = painter();

function askForFrame() {
  const { width, height, scale } = view.extent();
  const size = { width: width + 2 * SPARE, height: height + 2 * SPARE, sharpness: Math.min(devicePixelRatio, 2) };
  asked = { box: view.boxInSight(SPARE), scale, number: (asked?.number ?? 0) + 1, ...size };
  shown ??= asked;
  tell({ frame: asked });
}

function follow() {
  if (!asked) askForFrame();
  slide();
  const [seen, { box }] = [view.boxInSight(SPARE / 2), asked];
  const nearsEdge = seen.left < box.left || seen.top < box.top || seen.right > box.right || seen.bottom > box.bottom;
  if (!nearsEdge && view.extent().scale === asked.scale) return;
  clearTimeout(resting);
  if (nearsEdge && shown.number === asked.number) askForFrame();
  else resting = setTimeout(askForFrame, REST);
}

/** Hands the painter the regions that the server has changed. */
function update() {
  const texts = {};
  for (const region of document.querySelectorAll("#scenery > *")) {
    const [name, text] = [region.id.replace("live-scenery-", ""), region.firstElementChild?.value ?? "null"];
    if (!scenery.has(name, text)) texts[name] = text;
  }
  if (!scenery.take(texts).size) return;
  const { dark = false, sight = false, referee = false } = scenery.part("ground") ?? {};
  stage.classList.toggle("night", dark);
  stage.classList.toggle("fogged", sight && !referee);
  stage.classList.toggle("pictured", !scenery.has("picture", "null"));
  tell(colouredFor === stage.className ? { texts } : { texts, colours: coloursOf(stage) });
  colouredFor = stage.className;
  stage.dispatchEvent(new Event("scenery"));
}

stage.addEventListener("view", follow);
document.addEventListener("live:after", update);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => tell({ colours: coloursOf(stage) }));
update();
