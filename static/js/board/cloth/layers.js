// The canvases under the tokens. Each is painted only when what it shows has changed. While the view moves they are
// slid and stretched as they are, and they are painted again when it rests.

import * as view from "../view.js";
import { coloursOf } from "./colours.js";
import { hasFog, paintFog } from "./fog.js";
import { paintGround } from "./ground.js";
import { hasShade, paintLight } from "./light.js";
import { decodeBitmaps, readScenery, scenery } from "./scenery.js";
import { fetchTiles, whenTileArrives } from "./tiles.js";
import { paintWalls } from "./walls.js";

const { stage } = view;
const holder = document.getElementById("layers");
const SPARE = 96; // pixels painted beyond each edge of the stage
const REST = 90; // milliseconds
const LONGEST_BARE = 350; // milliseconds for which a moving view may show ground that is not painted
const WAIT_FOR_TILES = 500;

const sharp = () => Math.min(devicePixelRatio, 2);
const always = () => true;

// `fineness` gives a layer's pixels for each of the page's, and `from` names the parts of the scenery that it shows.
const LAYERS = [
  {
    name: "ground",
    paint: paintGround,
    isNeeded: always,
    fineness: sharp,
    from: ["ground", "walls", "floors", "picture"],
  },
  { name: "walls", paint: paintWalls, isNeeded: always, fineness: sharp, from: ["ground", "walls"] },
  { name: "light", paint: paintLight, isNeeded: hasShade, fineness: () => 0.6, from: ["ground", "walls", "sight"] },
  {
    name: "fog",
    paint: paintFog,
    isNeeded: hasFog,
    fineness: () => (scenery.ground.referee ? 1 : 0.75),
    from: ["ground", "walls", "sight"],
  },
];

const stale = new Set();
let painted; // the part of the board that the canvases hold, and its pixels to the inch
let paintedAt = 0;
let resting;
let waiting = 0; // how many changes are waiting for their pictures
let isRequested = false;

const fetchPicture = () => fetchTiles({ ...scenery, box: painted.box, scale: painted.scale * sharp() });

function frameFor(layer) {
  const { box, scale, width, height } = painted;
  const canvas = holder.querySelector(`.${layer.name}`);
  canvas.hidden = !scenery.ground || !layer.isNeeded(scenery);
  if (canvas.hidden) return undefined;
  // Setting a canvas's size clears it, and resets its pen.
  canvas.width = Math.round(width * layer.fineness());
  canvas.height = Math.round(height * layer.fineness());
  const pen = canvas.getContext("2d");
  pen.scale((scale * canvas.width) / width, (scale * canvas.height) / height);
  pen.translate(-box.left, -box.top);
  return { ...scenery, pen, box, scale: scale * layer.fineness(), px: 1 / scale };
}

function paint() {
  isRequested = false;
  if (!painted || waiting) return;
  const ink = coloursOf(stage);
  for (const layer of stale) {
    const frame = frameFor(layer);
    if (frame) layer.paint({ ...frame, ink });
  }
  stale.clear();
}

function repaint(layers) {
  for (const layer of layers) stale.add(layer);
  if (!isRequested) requestAnimationFrame(paint);
  isRequested = true;
}

/** Lays the canvases over where the view is now, and paints them all. */
function settle() {
  clearTimeout(resting);
  if (waiting) {
    resting = setTimeout(settle, REST);
    return;
  }
  const { width, height, scale } = view.extent();
  painted = { box: view.boxInSight(SPARE), scale, width: width + 2 * SPARE, height: height + 2 * SPARE };
  Object.assign(holder.style, { width: `${painted.width}px`, height: `${painted.height}px` });
  slide();
  fetchPicture();
  for (const layer of LAYERS) stale.add(layer);
  paint();
  paintedAt = performance.now();
}

function slide() {
  const [{ scale }, seen] = [view.extent(), view.boxInSight()];
  const [across, down] = [(painted.box.left - seen.left) * scale, (painted.box.top - seen.top) * scale];
  holder.style.transform = `translate(${across}px, ${down}px) scale(${scale / painted.scale})`;
}

function follow() {
  if (!painted) return settle();
  slide();
  const [seen, { box }] = [view.boxInSight(), painted];
  const isBare = seen.left < box.left || seen.top < box.top || seen.right > box.right || seen.bottom > box.bottom;
  if (!isBare && view.extent().scale === painted.scale) return undefined;
  clearTimeout(resting);
  resting = setTimeout(settle, isBare && performance.now() - paintedAt > LONGEST_BARE ? 0 : REST);
  return undefined;
}

/** Shows what the server has sent. Fog waits a moment for the tiles under it, so that it never lifts off a blank. */
async function update() {
  const changed = readScenery();
  if (!changed.size) return;
  stage.classList.toggle("night", Boolean(scenery.ground?.dark));
  stage.classList.toggle("fogged", Boolean(scenery.sight?.view && !scenery.ground.referee));
  stage.dispatchEvent(new CustomEvent("scenery", { detail: changed }));
  const tiles = painted && fetchPicture();
  const patience = new Promise((resolve) => setTimeout(resolve, WAIT_FOR_TILES));
  waiting += 1;
  await Promise.allSettled([decodeBitmaps(), Promise.race([tiles, patience])]);
  waiting -= 1;
  repaint(LAYERS.filter((layer) => layer.from.some((part) => changed.has(part))));
}

whenTileArrives(() => repaint(LAYERS.slice(0, 1)));
stage.addEventListener("view", follow);
document.addEventListener("live:after", update);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => repaint(LAYERS));
update();
