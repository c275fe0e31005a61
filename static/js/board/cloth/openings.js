// Doors, windows and whatever else is set in a wall. Each is drawn along the x axis, from 0 to its length.

import { fill, pathOf, segmentsOf, stroke } from "./shapes.js";

const JAMB = 0.12; // how far a wall's end reaches into its doorway
const SWING = -1.25; // radians
const WIDEST_LEAF = 1.7; // a wider door has two
const COLOURS = { window: "glass", curtain: "drape", "door portcullis": "iron" };

const bar = (from, to, thickness) => new Path2D(`M${from} ${-thickness / 2}H${to}v${thickness}H${from}Z`);
const line = (from, to) => new Path2D(`M${from} 0H${to}`);

function solid({ pen, ink }, path, colour) {
  fill(pen, path, ink(colour));
  stroke(pen, path, ink("wall-edge"), 0.04);
}

function leaf(frame, length, isOpen) {
  const { pen, ink } = frame;
  pen.save();
  if (isOpen) {
    const swept = new Path2D();
    swept.arc(0, 0, length, SWING, 0);
    stroke(pen, swept, ink("map-ink"), 0.03, { alpha: 0.55, dash: [0.07, 0.07] });
    pen.rotate(SWING);
  }
  solid(frame, bar(0, length, isOpen ? 0.13 : 0.2), "timber");
  const bands = new Path2D(`M${length * 0.25} -.07v.14M${length * 0.75} -.07v.14`);
  stroke(pen, bands, ink("wall-edge"), 0.04, { alpha: 0.7 });
  pen.restore();
}

function door(frame, length, isOpen) {
  const leaves = length > WIDEST_LEAF ? 2 : 1;
  for (let count = 0; count < leaves; count++) {
    frame.pen.save();
    if (count) frame.pen.transform(-1, 0, 0, 1, length, 0);
    frame.pen.translate(JAMB, 0);
    leaf(frame, (length - 2 * JAMB) / leaves, isOpen);
    frame.pen.restore();
  }
}

function portcullis({ pen, ink }, length, isOpen) {
  const bars = { dash: [0, length / Math.max(Math.round(length / 0.22), 1)], cap: "round", alpha: isOpen ? 0.35 : 1 };
  if (!isOpen) stroke(pen, line(0, length), ink("wall-edge"), 0.06);
  stroke(pen, line(0, length), ink("wall-edge"), 0.17, bars);
  stroke(pen, line(0, length), ink("iron"), 0.09, bars);
}

function glazing(frame, length) {
  solid(frame, bar(0, length, 0.18), "glass");
  stroke(frame.pen, line(0, length), frame.ink("wall-edge"), 0.025);
}

function curtain({ pen, ink }, length, isOpen) {
  const folds = Math.max(Math.round(length / 0.2), 2);
  const fold = (isOpen ? length * 0.3 : length) / folds;
  const furtherFolds = `t${fold} 0`.repeat(folds - 1);
  const path = new Path2D(`M0 0q${fold / 2} -.2 ${fold} 0${furtherFolds}`);
  stroke(pen, path, ink("wall-edge"), 0.13, { cap: "round" });
  stroke(pen, path, ink("drape"), 0.08, { cap: "round" });
}

function secretDoor(frame, length) {
  solid(frame, bar(0, length, 0.24), "secret");
}

function rubble({ pen, ink }, length) {
  stroke(pen, line(JAMB, length), ink("timber"), 0.22, { dash: [0.07, 0.23] });
}

export const OPENINGS = { door, "door secret": door, "door portcullis": portcullis, window: glazing, curtain };

export function paintOpening(frame, { look, states, points }) {
  const isOpen = states.includes("open");
  let paint = OPENINGS[look];
  if (states.includes("breached")) paint = rubble;
  else if (states.includes("hidden") && !isOpen) paint = secretDoor;
  for (const [[x1, y1], [x2, y2]] of segmentsOf(points)) {
    const length = Math.hypot(x2 - x1, y2 - y1);
    frame.pen.save();
    frame.pen.translate(x1, y1);
    frame.pen.rotate(Math.atan2(y2 - y1, x2 - x1));
    if (length > 2 * JAMB) paint(frame, length, isOpen);
    if (paint !== curtain && !frame.picture) {
      for (const end of [0, length]) solid(frame, bar(end - JAMB, end + JAMB, 0.34), "wall");
    }
    frame.pen.restore();
  }
}

/** From far off an opening is a plain bar, and one that can be passed is a gap. */
export function paintSmallOpening({ pen, ink, px }, { look, states, points }) {
  if (states.includes("open") || states.includes("breached")) return;
  const colour = states.includes("hidden") ? "secret" : (COLOURS[look] ?? "timber");
  stroke(pen, pathOf([points]), ink(colour), Math.max(0.3, 2 * px));
}

/** The stretches of wall that an opening takes the place of. */
export function doorwaysOf({ points }) {
  return segmentsOf(points).map(([[x1, y1], [x2, y2]]) => {
    const share = Math.min(JAMB / (Math.hypot(x2 - x1, y2 - y1) || 1), 0.5);
    return [share, 1 - share].map((along) => [x1 + (x2 - x1) * along, y1 + (y2 - y1) * along]);
  });
}
