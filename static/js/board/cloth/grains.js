// The repeating marks that tell one ground from another, inked afresh for each zoom so that they stay sharp.

import { fill, newCanvas, stroke } from "./shapes.js";

const FAINTEST = 7; // pixels to the inch, below which marks are only noise

/** Numbers from 0 to 1 that look random, and are the same on every page. */
function scatter(seed) {
  let state = seed;
  return () => {
    state = (state * 16807) % 2147483647;
    return (state % 1000) / 1000;
  };
}

function marks(d, colour = "map-ink", alpha = 0.35) {
  return (pen, ink) => stroke(pen, new Path2D(d), ink(colour), 0.035, { alpha, cap: "round" });
}

/** Flagstones an inch square, some of them halved or cracked. */
function flagstones(pen, ink) {
  const next = scatter(41);
  for (let index = 0; index < 49; index++) {
    const [x, y, cut] = [index % 7, Math.floor(index / 7), next()];
    let stones = [[x, y, 1, 1]];
    if (cut < 0.18) stones = [0, 0.5].map((down) => [x, y + down, 1, 0.5]);
    else if (cut < 0.36) stones = [0, 0.5].map((across) => [x + across, y, 0.5, 1]);
    for (const [left, top, width, height] of stones) {
      const stone = new Path2D();
      stone.rect(left + 0.012, top + 0.012, width - 0.024, height - 0.024);
      fill(pen, stone, next() < 0.6 ? "#000" : "#fff", next() * 0.075);
      stroke(pen, stone, ink("map-ink"), 0.026, { alpha: 0.14 + next() * 0.14 });
    }
    if (cut > 0.88) marks(`M${x + 0.2 + next() * 0.3} ${y}l.12 .2l-.05 .13l.14 .16`, "map-ink", 0.3)(pen, ink);
    else if (cut > 0.7) marks(`M${x + 0.2 + next() * 0.5} ${y + 0.2 + next() * 0.5}h.02m.08 .07h.01`)(pen, ink);
  }
}

/** Calls `draw` at each place of a loose grid, and again wherever it would be cut by the tile's edge. */
function strewn(size, count, draw) {
  return (pen, ink) => {
    const next = scatter(7);
    const places = Array.from({ length: count * count }, () => [next(), next(), next()]);
    for (let row = -1; row <= count; row++) {
      for (let column = -1; column <= count; column++) {
        const [across, down, chance] = places[((row + count) % count) * count + ((column + count) % count)];
        pen.save();
        pen.translate(((column + across * 0.6) * size) / count, ((row + down * 0.6) * size) / count);
        draw(pen, ink, chance);
        pen.restore();
      }
    }
  };
}

const CROWN = "M.5 0a.2 .2 0 0 1-.15 .35a.2 .2 0 0 1-.35 .15a.2 .2 0 0 1-.35-.15a.2 .2 0 0 1-.15-.35";

function tree(pen, ink, chance) {
  const crown = new Path2D(`${CROWN}a.2 .2 0 0 1 .15-.35a.2 .2 0 0 1 .35-.15a.2 .2 0 0 1 .35 .15a.2 .2 0 0 1 .15 .35Z`);
  pen.scale(0.85 + chance * 0.35, 0.85 + chance * 0.35);
  pen.translate(0.07, 0.09);
  fill(pen, crown, "#000", 0.18);
  pen.translate(-0.07, -0.09);
  pen.rotate(chance * 6);
  fill(pen, crown, ink("leaves"));
  fill(pen, crown, "#fff", chance * 0.14);
  stroke(pen, crown, ink("wall-edge"), 0.03, { alpha: 0.6 });
  marks("M-.22 .05q.04 .17 .2 .16M.05-.22q.17 .02 .17 .18", "wall-edge", 0.35)(pen, ink);
}

function hatching(pen, ink, chance) {
  pen.rotate(chance * 9);
  marks("M-.2-.12h.38M-.23 0h.46M-.18 .12h.38", "map-ink", 0.55)(pen, ink);
}

function grass(pen, ink, chance) {
  if (chance < 0.6) marks("M0 0l-.05-.13M.07 0l.01-.19M.14 0l.06-.12", "map-ink", 0.28)(pen, ink);
  else if (chance < 0.8) marks("M0 0h.02M.14 .08h.01", "map-ink", 0.3)(pen, ink);
}

const ROCKS = "M.12 .42q-.03-.2 .15-.19q.1-.16 .24 0q.18 0 .13 .19M.85 1.02q-.03-.17 .13-.16q.1-.14 .2 0q.15 0 .11 .16";
const RIPPLES = "M.1 .3q.12-.12 .24 0t.24 0M.9 .85q.12-.12 .24 0t.24 0M1.15 .28h.04M.35 .85h.04";
const WAVES = "M.05 .25q.15-.16 .3 0t.3 0t.3 0M.55 .7q.13-.16 .26 0t.26 0t.26 0";
const REEDS = "M.08 .5H.62M.35 .5V.16M.27 .5L.17 .26M.43 .5L.53 .26M.8 1.08H1.3M1.05 1.08V.8M.98 1.08L.9 .9";
const COBBLES = "M0 .02H1.4M0 .52H1.4M.3 .02V.52M1 .02V.52M.02 .52V1M.68 .52V1";

// Each is a tile's width and height in inches, and what to ink on it.
const GRAINS = {
  turf: [7, 7, strewn(7, 5, grass)],
  floor: [7, 7, flagstones],
  rock: [2.8, 2.8, strewn(2.8, 7, hatching)],
  woods: [4.5, 4.5, strewn(4.5, 5, tree)],
  paved: [1.4, 1, marks(COBBLES, "map-ink", 0.28)],
  rough: [1.5, 1.2, marks(`${ROCKS}M1.1 .3h.07M.35 .9h.07`)],
  slope: [0.5, 0.7, marks("M.16 .05L.08 .55M.4 .05L.36 .3", "map-ink", 0.5)],
  shallows: [1.6, 1.1, marks(RIPPLES, "water-ink", 0.7)],
  deep: [1.4, 0.9, marks(WAVES, "water-ink", 0.7)],
  marsh: [1.4, 1.2, marks(REEDS, "water-ink", 0.7)],
};

const inked = new Map(); // the latest of each grain

/** Returns what to fill with to mark ground as `name`. */
export function grain({ pen, ink, scale }, name) {
  if (!GRAINS[name] || scale < FAINTEST) return "transparent";
  const key = `${scale} ${ink("map-ink")}`;
  if (inked.get(name)?.key !== key) {
    const [width, height, draw] = GRAINS[name];
    const tile = newCanvas(Math.round(width * scale), Math.round(height * scale));
    const tilePen = tile.getContext("2d");
    tilePen.scale(tile.width / width, tile.height / height);
    draw(tilePen, ink);
    const pattern = pen.createPattern(tile, "repeat");
    pattern.setTransform(new DOMMatrix().scale(width / tile.width, height / tile.height));
    inked.set(name, { key, pattern });
  }
  return inked.get(name).pattern;
}
