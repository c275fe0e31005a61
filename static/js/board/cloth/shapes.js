// Points, boxes, paths and the painting of them, in table inches. A point is `[x, y]`, as the server sends it.

export function boxOf(points) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x);
    box.top = Math.min(box.top, y);
    box.right = Math.max(box.right, x);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}

/** Whether two boxes overlap, or come within `reach` of it. */
export const meet = (one, other, reach = 0) =>
  one.left - reach <= other.right &&
  other.left - reach <= one.right &&
  one.top - reach <= other.bottom &&
  other.top - reach <= one.bottom;

export const boxCorners = ([[x1, y1], [x2, y2]]) => [
  [x1, y1],
  [x2, y1],
  [x2, y2],
  [x1, y2],
];

/** The corners of a drawing. A box is stored as two of them. */
export const outlineOf = ({ shape, points }) => (shape === "box" ? boxCorners(points) : points);

export const segmentsOf = (points) => points.slice(1).map((end, index) => [points[index], end]);

export function pathOf(lines, closed = false) {
  const path = new Path2D();
  for (const points of lines) {
    path.moveTo(points[0][0], points[0][1]);
    for (let index = 1; index < points.length; index++) path.lineTo(points[index][0], points[index][1]);
    if (closed) path.closePath();
  }
  return path;
}

export function newCanvas(width, height) {
  if (globalThis.OffscreenCanvas) return new OffscreenCanvas(width, height);
  return Object.assign(document.createElement("canvas"), { width, height });
}

export const boardPath = ({ width, height }) => new Path2D(`M0 0H${width}V${height}H0Z`);

export function fill(pen, path, style, alpha = 1) {
  pen.fillStyle = style;
  pen.globalAlpha = alpha;
  pen.fill(path, "evenodd");
  pen.globalAlpha = 1;
}

export function stroke(pen, path, style, width, { alpha = 1, dash = [], cap = "butt", join = "round" } = {}) {
  Object.assign(pen, { strokeStyle: style, lineWidth: width, globalAlpha: alpha, lineCap: cap, lineJoin: join });
  pen.setLineDash(dash);
  pen.stroke(path);
  pen.globalAlpha = 1;
}

export function fillBox(pen, { left, top, right, bottom }, style) {
  pen.fillStyle = style;
  pen.fillRect(left, top, right - left, bottom - top);
}

/** Runs `paint` with the pen held inside a path. */
export function inside(pen, path, paint) {
  pen.save();
  pen.clip(path, "evenodd");
  paint();
  pen.restore();
}
