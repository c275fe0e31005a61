// The layer of light, which the browser multiplies into what lies under it: white leaves that as it is.

import { boardPath, boxOf, fill, fillBox, inside, meet, pathOf, stroke } from "./shapes.js";
import { linesIn, pathsOf } from "./walls.js";

const DAY = "#ffffff";
const REMEMBERED = "#9a9cab"; // by day, out of sight
export const NIGHT = "#3a3d52";
const REFEREES_NIGHT = "#868cab";
const SEEN_IN_THE_DARK = "#7c7872";
const FLAME = "#ffb454";
const WALLS_AT_NIGHT = "#8b8894"; // the least light on a known wall or door

// How much of a light is left at each share of its reach.
const FALL_OFF = [
  [0, 1],
  [0.3, 0.95],
  [0.55, 0.7],
  [0.8, 0.3],
  [1, 0],
];
const GLOW = [
  [0, 1],
  [0.2, 0.6],
  [0.55, 0.2],
  [1, 0],
];
const EVEN = [
  [0, 1],
  [0.7, 0.85],
  [1, 0],
];

/** A round pool of a colour that is written as `#rrggbb`. */
export function pool(pen, { at: [x, y], radius, colour = FLAME }, strength = 1, stops = FALL_OFF) {
  const gradient = pen.createRadialGradient(x, y, 0, x, y, radius);
  for (const [share, left] of stops) {
    const alpha = Math.round(left * strength * 255).toString(16);
    gradient.addColorStop(share, `${colour}${alpha.padStart(2, "0")}`);
  }
  return gradient;
}

const lightsIn = ({ sight, box }) => sight.lights.filter((each) => meet(boxOf(each.lit.flat()), box));

function paintDarkSight({ pen, sight, box }) {
  pen.globalCompositeOperation = "lighten";
  for (const eyes of sight.eyes) {
    const [[x, y], radius] = [eyes.at, eyes.radius];
    const reach = { left: x - radius, top: y - radius, right: x + radius, bottom: y + radius };
    if (meet(reach, box)) fillBox(pen, reach, pool(pen, { ...eyes, colour: SEEN_IN_THE_DARK }, 1, EVEN));
  }
}

function paintPools(frame) {
  const { pen } = frame;
  pen.globalCompositeOperation = "screen";
  for (const light of lightsIn(frame)) {
    const lit = pathOf(light.lit, true);
    if (light.at) {
      fill(pen, lit, pool(pen, light));
      fill(pen, lit, pool(pen, { ...light, radius: light.radius * 0.55, colour: DAY }, 0.55));
    } else {
      fill(pen, lit, light.colour, 0.45); // its source is out of sight, and a gradient would point to it
    }
  }
}

export const hasShade = ({ ground, sight }) => Boolean(sight && ground.sight && (sight.dark.length || !ground.referee));

/** Players are told what is dark only where they see it. Elsewhere it follows from the drawings that they know. */
function paintRemembered({ pen, ground, box }) {
  fillBox(pen, box, ground.dark ? NIGHT : REMEMBERED);
  for (const area of ground.drawings) {
    const shade = { darkness: NIGHT, daylight: REMEMBERED }[area.look];
    if (shade) fill(pen, pathOf(area.rings ?? [area.points], true), shade);
  }
}

/** Walls and doors that are known can always be made out. A picture's own walls are left as they are. */
function liftWalls(frame) {
  const lines = linesIn(frame).filter((each) => each.in_wall || !frame.picture);
  frame.pen.globalCompositeOperation = "lighten";
  for (const path of pathsOf(lines)) stroke(frame.pen, path, WALLS_AT_NIGHT, 0.24, { cap: "square", join: "bevel" });
}

export function paintLight(frame) {
  const { pen, ground, sight, box } = frame;
  const dark = pathOf(sight.dark, true);
  pen.clip(boardPath(ground));
  if (ground.referee) {
    fillBox(pen, box, DAY);
    fill(pen, dark, REFEREES_NIGHT, frame.picture ? 0.75 : 1); // most pictures are dark enough already
    paintPools(frame);
    return;
  }
  paintRemembered(frame);
  fill(pen, pathOf([...sight.view, ...sight.dark], true), DAY); // the view, less what is dark in it
  fill(pen, dark, NIGHT);
  paintPools(frame);
  if (sight.dark.length) inside(pen, dark, () => paintDarkSight(frame));
  if (ground.dark) liftWalls(frame);
}

/** Multiplying can only darken, so the glow near a flame is added over it. */
export function paintGlows(frame) {
  for (const light of lightsIn(frame).filter((each) => each.at)) {
    const near = { ...light, radius: Math.min(light.radius, 5) };
    fill(frame.pen, pathOf(light.lit, true), pool(frame.pen, near, 0.4, GLOW));
  }
}
