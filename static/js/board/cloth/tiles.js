// A map's picture, fetched in tiles: only those in view, and no finer than the screen can show.

const KEPT = 200; // tiles, of which the least recently wanted are dropped

const tiles = new Map(); // by "level-x-y": the image that is shown, and the version last asked for
let url = "";
let arrived = () => {};

export function whenTileArrives(listener) {
  arrived = listener;
}

/** The coarsest level that has about a pixel for each of the screen's. Level 0 is the picture at full size. */
function levelFor({ picture, ground, scale }) {
  const level = Math.floor(Math.log2(picture.width / ground.width / scale) + 0.25);
  return Math.min(Math.max(level, 0), picture.levels.length - 1);
}

/** The tiles of a level that this viewer may have in the frame, each with its place in inches. */
function* tilesIn({ picture, ground, box }, level) {
  const span = picture.tile * 2 ** level;
  const [across, down] = [(span * ground.width) / picture.width, (span * ground.height) / picture.height];
  const [columns, rows] = [Math.ceil(picture.width / span), Math.ceil(picture.height / span)];
  for (let y = Math.max(Math.floor(box.top / down), 0); y < Math.min(box.bottom / down, rows); y++) {
    for (let x = Math.max(Math.floor(box.left / across), 0); x < Math.min(box.right / across, columns); x++) {
      const version = picture.levels[level][y * columns + x];
      const [right, bottom] = [Math.min((x + 1) * across, ground.width), Math.min((y + 1) * down, ground.height)];
      if (version) yield { name: `${level}-${x}-${y}`, version, left: x * across, top: y * down, right, bottom };
    }
  }
}

/** The old image stays until the new one is ready. One that fails is asked for again when it is next wanted. */
async function load(tile, name, version) {
  const image = await fetch(`${url}&tile=${name}&v=${version}`)
    .then((answer) => answer.blob())
    .then(createImageBitmap)
    .catch(() => undefined);
  if (tile.version !== version) return;
  if (image) {
    tile.image = image;
    arrived();
  } else {
    tile.version = "";
  }
}

/** Asks for the tiles that a frame needs, and resolves when they have come. */
export function fetchTiles(frame) {
  if (frame.picture?.url !== url) tiles.clear();
  url = frame.picture?.url;
  if (!url || !frame.ground) return undefined;
  // The coarsest level is one tile, which stands in for any that is still on its way. For that, an old version will do.
  const coarsest = frame.picture.levels.length - 1;
  const levels = new Set(tiles.get(`${coarsest}-0-0`)?.image ? [levelFor(frame)] : [coarsest, levelFor(frame)]);
  const wanted = [...levels].flatMap((level) => [...tilesIn(frame, level)]);
  const loading = wanted.map(({ name, version }) => {
    const tile = tiles.get(name) ?? {};
    tiles.delete(name);
    tiles.set(name, tile);
    if (tile.version !== version) Object.assign(tile, { version, loaded: load(tile, name, version) });
    return tile.loaded;
  });
  for (const name of [...tiles.keys()].slice(0, -Math.max(KEPT, wanted.length))) tiles.delete(name);
  return Promise.all(loading);
}

export function paintTiles(frame) {
  const { pen, picture } = frame;
  const finest = levelFor(frame);
  const isWhole = [...tilesIn(frame, finest)].every(({ name }) => tiles.get(name)?.image);
  const { a, d, e, f } = pen.getTransform();
  pen.save();
  pen.resetTransform();
  for (let level = isWhole ? finest : picture.levels.length - 1; level >= finest; level--) {
    for (const { name, left, top, right, bottom } of tilesIn(frame, level)) {
      // Neighbours meet on a whole pixel, so that no seam shows between them.
      const [x1, y1, x2, y2] = [left * a + e, top * d + f, right * a + e, bottom * d + f].map(Math.round);
      const image = tiles.get(name)?.image;
      if (image) pen.drawImage(image, x1, y1, x2 - x1, y2 - y1);
    }
  }
  pen.restore();
}
