// The top layer. It leaves unknown ground blank for players, and shows the referee what they see and have never seen.

import { paintGlows } from "./light.js";
import { CELLS } from "./scenery.js";
import { boardPath, fill, fillBox, inside, newCanvas, outlineOf, pathOf, stroke } from "./shapes.js";
import { linesIn, pathsOf } from "./walls.js";

const FEATHER = [-0.28, -0.14, 0, 0.14, 0.28]; // inches
const THICK = ["wall thick", "hedge tall", "ditch"];
const PAINT = ["veil", "revealed", "darkness", "daylight"]; // areas that have no look but their effect

/** A canvas with the mean of what `draw` draws at each offset. WebKit cannot be trusted with a filter or a shadow. */
function blurred(width, height, draw) {
  const canvas = newCanvas(width, height);
  const pen = Object.assign(canvas.getContext("2d"), { globalCompositeOperation: "lighter" });
  pen.globalAlpha = 1 / FEATHER.length;
  for (const offset of FEATHER) draw(pen, offset);
  return canvas;
}

/** Draws what has been explored with an edge that fades inwards, which hides the steps of its cells. */
function paintExplored({ pen, box, scale }, { image, at: [x, y] }) {
  const fineness = Math.min(CELLS, scale);
  const [width, height] = [box.right - box.left, box.bottom - box.top].map((each) => Math.ceil(each * fineness));
  const size = [image.width, image.height].map((cells) => (cells * fineness) / CELLS);
  const across = blurred(width, height, (each, offset) =>
    each.drawImage(image, (x + offset - box.left) * fineness, (y - box.top) * fineness, ...size),
  );
  const mask = blurred(width, height, (each, offset) => each.drawImage(across, 0, offset * fineness));
  const maskPen = Object.assign(mask.getContext("2d"), { globalAlpha: 1, globalCompositeOperation: "destination-in" });
  maskPen.drawImage(mask, 0, 0); // multiplied by itself, the blurred edge draws inwards
  maskPen.drawImage(mask, 0, 0);
  pen.drawImage(mask, box.left, box.top, width / fineness, height / fineness);
}

function uncover(frame) {
  const { pen, sight, ground, picture } = frame;
  pen.globalCompositeOperation = "destination-out";
  if (sight.explored?.image) paintExplored(frame, sight.explored);
  if (!sight.explored || ground.referee) fill(pen, pathOf(sight.view, true), "#000");
  if (!ground.referee) {
    const known = linesIn(frame).filter((each) => each.in_wall || !picture);
    // Sight ends at the middle of a wall, and the whole of its thickness should show.
    for (const [isThick, width] of [
      [false, picture ? 0.24 : 0.36],
      [true, 0.56],
    ]) {
      const lines = known.filter((each) => THICK.includes(each.look) === isThick);
      for (const path of pathsOf(lines)) stroke(pen, path, "#000", width, { cap: "square", join: "bevel" });
    }
  }
  pen.globalCompositeOperation = "source-over";
}

export function paintStripes({ pen, ink, box, px }) {
  const [height, stripes] = [box.bottom - box.top, new Path2D()];
  const step = 2 ** Math.round(Math.log2(12 * px));
  for (let x = Math.floor((box.left + box.top) / step) * step; x < box.right + box.bottom; x += step) {
    stripes.moveTo(x - box.top, box.top);
    stripes.lineTo(x - box.top - height, box.bottom);
  }
  fillBox(pen, box, ink("never-seen"));
  stroke(pen, stripes, ink("never-seen-stripes"), px);
}

export function outlinePaint({ pen, ink, px }, drawing) {
  const path = pathOf([outlineOf(drawing)], true);
  stroke(pen, path, "#000", 3 * px, { alpha: 0.3 });
  stroke(pen, path, ink(`${drawing.look}-edge`), 1.5 * px, { dash: [7 * px, 5 * px] });
}

function paintForReferee(frame) {
  const { pen, ink, ground, sight, px } = frame;
  if (sight?.view) {
    inside(pen, boardPath(ground), () => paintStripes(frame));
    uncover(frame);
  }
  if (sight?.view && ground.sight) {
    const view = pathOf(sight.view, true);
    stroke(pen, view, "#000", 3 * px, { alpha: 0.2 });
    stroke(pen, view, ink("in-view"), 1.3 * px);
  }
  for (const drawing of ground.drawings) if (PAINT.includes(drawing.look)) outlinePaint(frame, drawing);
}

export const hasFog = ({ ground, sight }) =>
  Boolean(sight?.view) || (ground.referee && ground.drawings.some((each) => PAINT.includes(each.look)));

export function paintFog(frame) {
  const { pen, ink, ground, box } = frame;
  if (ground.referee) {
    paintForReferee(frame);
  } else {
    fillBox(pen, box, ink("felt"));
    uncover(frame);
  }
  pen.globalCompositeOperation = "destination-over";
  if (frame.sight) paintGlows(frame);
}
