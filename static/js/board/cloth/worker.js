// Runs the painter beside the page.

import { startPainter } from "./painter.js";

const take = startPainter((painted) => postMessage(painted, Object.values(painted.images).filter(Boolean)));
addEventListener("message", ({ data }) => take(data));
