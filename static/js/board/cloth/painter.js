// Paints the layers, each only when what it shows has changed. It knows nothing of the page, so that it can do so in
// a worker, where the largest board holds up no drag or pan.

import { hasFog, paintFog } from "./fog.js";
import { paintGround } from "./ground.js";
import { hasShade, paintLight } from "./light.js";
import { decodeBitmaps, Scenery } from "./scenery.js";
import { newCanvas } from "./shapes.js";
import { fetchTiles, whenTileArrives } from "./tiles.js";
import { paintWalls } from "./walls.js";

const WAIT_FOR_TILES = 500; // milliseconds

const always = () => true;
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// `fineness` is a layer's pixels for each of the page's, if that is not the screen's own.
// `from` names the parts of the scenery that it shows.
const LAYERS = [
  { name: "ground", paint: paintGround, isNeeded: always, from: ["ground", "walls", "floors", "picture"] },
  { name: "walls", paint: paintWalls, isNeeded: always, from: ["ground", "walls", "picture"] },
  { name: "light", paint: paintLight, isNeeded: hasShade, fineness: 0.6, from: ["ground", "walls", "sight"] },
  { name: "fog", paint: paintFog, isNeeded: hasFog, fineness: 1, from: ["ground", "walls", "sight"] },
];

function imageOf(layer, parts, { box, scale, width, height, sharpness }, colours) {
  if (!parts.ground || !layer.isNeeded(parts)) return null;
  const fineness = layer.fineness ?? sharpness;
  const canvas = newCanvas(Math.round(width * fineness), Math.round(height * fineness));
  const pen = canvas.getContext("2d");
  pen.scale((scale * canvas.width) / width, (scale * canvas.height) / height);
  pen.translate(-box.left, -box.top);
  layer.paint({ ...parts, pen, box, scale: scale * fineness, px: 1 / scale, ink: (name) => colours[name] });
  return canvas.transferToImageBitmap?.() ?? createImageBitmap(canvas);
}

/**
 * Returns a function that takes any of `texts` (the regions that have changed), `frame` (the part of the board to
 * paint) and `colours`. `send` is then given the frame, and an image or null for each layer that has changed.
 */
export function startPainter(send) {
  const [scenery, stale, latest] = [new Scenery(), new Set(), {}];
  let hasNewTiles = false;
  let isBusy = false;

  async function paintStale() {
    const [{ frame, colours }, parts, layers] = [latest, scenery.parts(), [...stale]];
    stale.clear();
    const tiles = fetchTiles({ ...parts, box: frame.box, scale: frame.scale * frame.sharpness });
    // Fog waits a moment for the tiles under it, so that it does not lift off a blank.
    const tilesCome = hasNewTiles && Promise.race([tiles, pause(WAIT_FOR_TILES)]);
    hasNewTiles = false;
    await Promise.all([decodeBitmaps(parts), tilesCome]);
    const images = {};
    for (const layer of layers) images[layer.name] = await imageOf(layer, parts, frame, colours);
    send({ frame, images });
  }

  async function repaint(layers) {
    for (const layer of layers) stale.add(layer);
    if (isBusy || !latest.frame) return;
    isBusy = true;
    try {
      while (stale.size) {
        await pause(0); // so that changes which are queued are painted together
        await paintStale();
      }
    } finally {
      isBusy = false;
    }
  }

  whenTileArrives(() => repaint(LAYERS.slice(0, 1)));
  return ({ texts = {}, ...settings }) => {
    const changed = scenery.take(texts);
    Object.assign(latest, settings);
    hasNewTiles ||= changed.has("picture");
    const isAll = Boolean(settings.frame || settings.colours);
    repaint(LAYERS.filter((layer) => isAll || layer.from.some((part) => changed.has(part))));
  };
}
