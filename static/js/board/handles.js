// What shows while drawings can be changed: a handle on each corner, and an element for each wall to take the focus.
// There may be thousands of walls, so only those in view get either.

import { scenery } from "./cloth/layers.js";
import { meet, outlineOf } from "./cloth/shapes.js";
import { byId } from "./marks.js";
import { boxInSight, stage } from "./view.js";

const MAX_IN_VIEW = 400;
const REST = 150; // milliseconds

const board = byId("board");
const wallGrips = byId("wall-grips");
let resting;

const written = (points, between) => points.map((each) => each.join(" ")).join(between);

function gripFor({ id, label, look, points }) {
  const grip = byId(`feature-${id}`) ?? document.createElementNS(wallGrips.namespaceURI, "path");
  const attributes = {
    id: `feature-${id}`,
    class: `drawing line grip ${look}`,
    d: `M${written(points, "L")}`,
    role: "button",
    "aria-label": `${label} from ${points[0].join(", ")} to ${points.at(-1).join(", ")}`,
    "data-points": written(points, ","),
  };
  for (const [name, value] of Object.entries(attributes)) grip.setAttribute(name, value);
  return grip;
}

function showHandles() {
  const isEditing = ["change", "rub-out"].includes(board.dataset.tool);
  if (!isEditing && !board.matches(".handled")) return;
  board.classList.toggle("handled", isEditing);
  const box = boxInSight();
  const inView = isEditing ? scenery.drawings.filter((each) => meet(each.box, box)) : [];
  const shown = inView.length > MAX_IN_VIEW ? [] : inView;
  const corners = board.dataset.tool === "change" ? shown.flatMap(outlineOf) : [];
  byId("board-handles").setAttribute("d", corners.map(([x, y]) => `M${x} ${y}h0`).join(""));
  const grips = new Set(shown.filter(({ id }) => !byId(`feature-${id}`)?.closest("#drawings")).map(gripFor));
  for (const old of [...wallGrips.children]) if (!grips.has(old)) old.remove();
  wallGrips.append(...[...grips].filter((each) => !each.isConnected));
  for (const each of stage.querySelectorAll("[data-points]")) each.tabIndex = isEditing ? 0 : -1;
}

board.addEventListener("board:tool", showHandles);
stage.addEventListener("scenery", showHandles);
stage.addEventListener("view", () => {
  clearTimeout(resting);
  resting = setTimeout(showHandles, REST);
});
