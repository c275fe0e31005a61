// The palette's small pictures, inked by the same code as the board.

import { coloursOf } from "./colours.js";
import { outlinePaint, paintStripes } from "./fog.js";
import { paintArea } from "./ground.js";
import { NIGHT, pool } from "./light.js";
import { boxCorners, boxOf, fillBox } from "./shapes.js";
import { paintWalls } from "./walls.js";

const [WIDTH, HEIGHT] = [1.9, 1.4]; // inches
const SCALE = 40;
const WHOLE = { left: 0, top: 0, right: WIDTH, bottom: HEIGHT };
const INSET = boxCorners([
  [0.25, 0.25],
  [WIDTH - 0.25, HEIGHT - 0.25],
]);

function line(look, points, states = []) {
  return { look, shape: "line", points, states, box: boxOf(points) };
}

function across(look, inset, states) {
  const ends = [inset, WIDTH - inset].map((x) => [x, HEIGHT / 2]);
  return line(look, ends, states);
}

function paintSwatch(frame, { look, form, inWall, secret }) {
  const { pen, ink } = frame;
  const area = { look, shape: "area", points: INSET };
  fillBox(pen, WHOLE, ["light", "darkness"].includes(look) ? NIGHT : ink(form === "room" ? "floor" : "turf"));
  if (look === "light") fillBox(pen, WHOLE, pool(pen, { at: [WIDTH / 2, HEIGHT / 2], radius: 0.8 }));
  if (look === "veil") paintStripes(frame);
  if (ink(`${look}-edge`) && form !== "line" && form !== "room") outlinePaint(frame, area);
  if (form === "area") paintArea(frame, area);
  if (form === "room") paintWalls({ ...frame, drawings: [line(look, [...INSET, INSET[0]])] });
  if (form === "line") paintWalls({ ...frame, drawings: [across(look, 0.25, secret ? ["hidden"] : [])] });
  if (inWall) {
    pen.globalCompositeOperation = "destination-over";
    fillBox(pen, WHOLE, ink("floor"));
  }
}

function paintSwatches() {
  const colours = coloursOf(document.documentElement);
  for (const canvas of document.querySelectorAll("canvas.swatch")) {
    Object.assign(canvas, { width: WIDTH * SCALE, height: HEIGHT * SCALE });
    const pen = canvas.getContext("2d");
    pen.scale(SCALE, SCALE);
    const frame = { pen, ink: (name) => colours[name], box: WHOLE, scale: SCALE, px: 2 / SCALE, ground: {} };
    paintSwatch(frame, canvas.parentElement.dataset);
  }
}

paintSwatches();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paintSwatches);
