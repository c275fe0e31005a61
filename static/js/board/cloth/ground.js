// The lowest layer: a map's picture or plain ground, the floors of rooms, and areas such as water and woods.

import { grain } from "./grains.js";
import { CELLS } from "./scenery.js";
import { boardPath, fill, fillBox, inside, meet, outlineOf, pathOf, stroke } from "./shapes.js";
import { paintTiles } from "./tiles.js";
import { DETAILED, linesIn, pathsOf } from "./walls.js";

const DOTTED = { alpha: 0.4, dash: [0.12, 0.14] };

// For each look: its colour, and the colour and manner of its edge.
const GROUNDS = {
  paved: ["paving", "map-ink", { alpha: 0.4 }],
  rough: ["scrub", "map-ink", DOTTED],
  marsh: ["marsh", "map-ink", DOTTED],
  shallows: ["shallows", "water-ink", { alpha: 0.75 }],
  deep: ["deep", "water-ink", { alpha: 0.75 }],
  woods: ["undergrowth", "wall-edge", { alpha: 0.6 }],
};

/** A band that fades away from an edge, made of strokes that overlap. */
function shade(pen, path, colour, width, alpha) {
  for (const share of [1, 0.6, 0.3]) stroke(pen, path, colour, width * share, { alpha });
}

function paintRaised({ pen, ink }, path) {
  shade(pen, path, "#000", 0.7, 0.06);
  fill(pen, path, "#fff", 0.16);
  inside(pen, path, () => stroke(pen, path, ink("map-ink"), 0.6, { alpha: 0.45, dash: [0.03, 0.17] }));
  stroke(pen, path, ink("map-ink"), 0.05, { alpha: 0.8 });
}

export function paintArea(frame, drawing) {
  const { pen, ink, picture } = frame;
  const path = pathOf(drawing.rings ?? [outlineOf(drawing)], true);
  const strength = picture ? 0.3 : 1;
  if (drawing.look === "raised") {
    paintRaised(frame, path);
  } else if (drawing.look === "slope") {
    fill(pen, path, ink("map-ink"), 0.07);
    fill(pen, path, grain(frame, "slope"));
    stroke(pen, path, ink("map-ink"), 0.04, DOTTED);
  } else if (drawing.look in GROUNDS) {
    const [colour, edge, manner] = GROUNDS[drawing.look];
    fill(pen, path, ink(colour), strength);
    fill(pen, path, grain(frame, drawing.look), strength);
    if (edge === "water-ink") inside(pen, path, () => shade(pen, path, ink(edge), 0.7, 0.09));
    stroke(pen, path, ink(edge), 0.045, manner);
  }
}

/** Floors, and then under them open country, or in the dark rock that is hatched as on a dungeon's map. */
function paintPlainGround(frame) {
  const { pen, ink, ground, floors, box, px } = frame;
  if (floors?.image) {
    pen.drawImage(floors.image, ...floors.at, floors.image.width / CELLS, floors.image.height / CELLS);
    pen.globalCompositeOperation = "source-atop";
    fillBox(pen, box, ink("floor"));
    fillBox(pen, box, grain(frame, "floor"));
  }
  pen.globalCompositeOperation = "destination-over";
  if (ground.dark && 1 / px >= DETAILED) {
    const walls = linesIn(frame).filter((each) => each.look.startsWith("wall"));
    for (const path of pathsOf(walls)) stroke(pen, path, grain(frame, "rock"), 1.3, { cap: "square", join: "bevel" });
  }
  if (!ground.dark) fillBox(pen, box, grain(frame, "turf"));
  fillBox(pen, box, ink("turf"));
  pen.globalCompositeOperation = "source-over";
}

export function paintGround(frame) {
  const { pen, ink, ground, picture, box } = frame;
  const board = boardPath(ground);
  const areas = ground.drawings.filter((each) => ["area", "box"].includes(each.shape) && meet(each.box, box, 1));
  inside(pen, board, () => {
    if (picture) paintTiles(frame);
    pen.imageSmoothingEnabled = false; // a grain is already at this scale, and smoothing it again is slow
    if (!picture) paintPlainGround(frame);
    for (const onTop of [false, true]) {
      for (const area of areas) if (["slope", "raised"].includes(area.look) === onTop) paintArea(frame, area);
    }
  });
  stroke(pen, board, ink("map-ink"), 0.06, { alpha: 0.6 });
}
