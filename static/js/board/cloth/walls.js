// The layer of walls, hedges and ditches, with their doors and windows.

import { doorwaysOf, OPENINGS, paintOpening, paintSmallOpening } from "./openings.js";
import { meet, pathOf, stroke } from "./shapes.js";

const BATCH = 40; // lines in a path: one huge path takes far longer to stroke than many small ones
export const DETAILED = 14; // pixels to the inch, below which a line is one plain stroke
const SQUARE = { cap: "square", join: "miter" };
const WALLS = ["wall", "wall thick"];

const masonry = (width) => [
  ["#000", width + 0.42, { ...SQUARE, alpha: 0.09 }],
  ["wall-edge", width + 0.08, SQUARE],
  ["wall", width, SQUARE],
  ["wall-edge", width, { alpha: 0.5, dash: [0, 0.3, 0.025, 0.42, 0.025, 0.23] }],
];

function shrubs(width) {
  const leafy = { cap: "round", dash: [0, width * 0.7] };
  return [
    ["#000", width + 0.22, { cap: "round", alpha: 0.12 }],
    ["wall-edge", width + 0.06, leafy],
    ["leaves", width, leafy],
    ["#fff", width * 0.4, { ...leafy, alpha: 0.16 }],
  ];
}

// The strokes that make each look, from the bottom up: a colour, a width and a manner.
const STROKES = {
  wall: masonry(0.2),
  "wall thick": masonry(0.4),
  hedge: shrubs(0.3),
  "hedge tall": shrubs(0.5),
  ditch: [
    ["map-ink", 0.46, { cap: "round", alpha: 0.75 }],
    ["earth", 0.36, { cap: "round" }],
    ["map-ink", 0.36, { alpha: 0.4, dash: [0.025, 0.14] }],
  ],
  breached: [["wall", 0.2, { dash: [0.12, 0.2] }]],
};

/** A picture has walls of its own, so players get only a hint of ours, and the referee a thin bright line. */
function strokesFor({ picture, ground, px }, look) {
  if (picture && WALLS.includes(look)) {
    if (!ground.referee) return [["#000", 0.07, { alpha: 0.25 }]];
    return [
      ["#000", 4 * px, { alpha: 0.6 }],
      ["guide", 2 * px],
    ];
  }
  if (WALLS.includes(look) && 1 / px < DETAILED) return [["map-ink", Math.max(STROKES[look][2][1], px), SQUARE]];
  return STROKES[look] ?? STROKES.wall;
}

export const linesIn = ({ drawings, box }) =>
  drawings.filter((each) => each.shape === "line" && meet(each.box, box, 2));

export function pathsOf(lines) {
  const paths = [];
  for (let at = 0; at < lines.length; at += BATCH)
    paths.push(pathOf(lines.slice(at, at + BATCH).map((each) => each.points)));
  return paths;
}

export function paintWalls(frame) {
  const { pen, ink } = frame;
  const openings = [];
  const byLook = {};
  for (const line of linesIn(frame)) {
    const look = line.states.includes("breached") ? "breached" : line.look;
    byLook[look] ??= [];
    (line.look in OPENINGS ? openings : byLook[look]).push(line);
  }
  // Every look's lowest stroke goes down before any higher one, so that walls merge where they meet.
  const looks = Object.entries(byLook).map(([look, lines]) => [strokesFor(frame, look), pathsOf(lines)]);
  pen.miterLimit = 2;
  for (let level = 0; level < STROKES.wall.length; level++) {
    for (const [strokes, paths] of looks.filter(([each]) => each[level])) {
      const [colour, width, manner] = strokes[level];
      for (const path of paths) stroke(pen, path, colour.startsWith("#") ? colour : ink(colour), width, manner);
    }
  }
  pen.globalCompositeOperation = "destination-out";
  for (const opening of openings) stroke(pen, pathOf(doorwaysOf(opening)), "#000", 0.84);
  pen.globalCompositeOperation = "source-over";
  const paint = 1 / frame.px < DETAILED ? paintSmallOpening : paintOpening;
  for (const opening of openings) paint(frame, opening);
}
