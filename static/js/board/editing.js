// The referee's tools that edit the board: drawing, setting out, changing, rubbing out and scaling.

import "./cloth/swatches.js";
import "./handles.js";
import { byId, clear, post, read, trace } from "./marks.js";
import { drawingAt, drawingOf, Reshape, urlOf } from "./reshape.js";
import { Sketch } from "./sketch.js";
import { sketching } from "./sketching.js";
import { reach, stretchNear } from "./snapping.js";
import { addTool, chooseFirstTool, chooseTool, hand } from "./tools.js";
import { centreOn, placeOf, stage } from "./view.js";

const board = byId("board");
const scaleForm = byId("board-scale");

addTool("draw", (button) => {
  const { kind, form, inWall } = button.dataset;
  const draw = (points) => {
    clear();
    post(board.dataset.drawUrl, { kind, points, form });
  };
  return sketching(new Sketch(inWall ? "opening" : form, draw), button.textContent.trim());
});

addTool("set-out", (button) => {
  const setOut = (points) => {
    post(board.dataset.setOutUrl, { who: button.dataset.who, points });
    chooseFirstTool();
  };
  return sketching(new Sketch("spot", setOut), button.textContent.trim());
});

addTool("scale", () => {
  const ask = (points) => {
    scaleForm.hidden = false;
    scaleForm.elements.points.value = points;
    scaleForm.elements.inches.select();
  };
  const hint = "Drag along something whose length you know, such as ten squares of the map's grid.";
  return sketching(new Sketch("ruler", ask), "Set the scale", hint);
});

addTool("change", () => {
  read("", "Drag a drawing or one of its corners, or pick it to change it.");
  return {
    isIdle: () => !hand.drag,
    tap(target, point, event) {
      const drawing = event.key ? drawingOf(target) : drawingAt(target, point);
      if (drawing) htmx.ajax("GET", urlOf(drawing), { target: "#dialog" });
    },
    grab: (target, point) => Reshape.at(target, point),
    grabByKey: (target) => (drawingOf(target) ? new Reshape(drawingOf(target)) : undefined),
  };
});

addTool("rub-out", () => {
  const stretchOf = (drawing, point) => stretchNear(point, Math.max(reach(), 0.4), (each) => each === drawing);
  read("", "Pick a drawing, or one stretch of a wall.");
  return {
    isIdle: () => true,
    hover(point) {
      const stretch = stretchNear(point, reach());
      trace("tape", stretch ? [stretch.from, stretch.to] : []);
    },
    tap(target, point, event) {
      const drawing = event.key ? drawingOf(target) : drawingAt(target, point);
      const stretch = event.key ? undefined : stretchOf(drawing, point);
      trace("tape", []);
      if (drawing) post(urlOf(drawing), { rub_out: "yes", stretch: stretch?.index ?? "" });
    },
  };
});

let gapsShown = 0;

function showNextGap() {
  const gaps = stage.querySelectorAll("[data-gap]");
  if (!gaps.length) return;
  const gap = gaps[gapsShown++ % gaps.length];
  chooseTool(document.querySelector("button[data-tool=change]"));
  read("", "Pick the ring to close this gap.");
  centreOn(placeOf(gap));
  gap.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-corners=finish]")) hand.tool.finish();
  if (target.closest("#board-next-gap")) showNextGap();
  if (target.closest("#board-scale [type=button]")) chooseFirstTool();
});

// While corners are being picked, undoing takes back the last of them and leaves the board alone.
stage.addEventListener("keydown", (event) => {
  const isUndo = event.key === "Backspace" || (event.key === "z" && (event.ctrlKey || event.metaKey));
  if (!isUndo || !hand.tool.takeBack || hand.tool.isIdle()) return;
  event.preventDefault();
  hand.tool.takeBack();
});

board.addEventListener("board:tool", () => scaleForm?.toggleAttribute("hidden", true));
scaleForm?.addEventListener("htmx:afterRequest", ({ detail }) => detail.xhr.status === 204 && chooseFirstTool());

// Whoever has just laid a plain picture is sent here to scale it.
if (new URLSearchParams(location.search).has("scale")) {
  addEventListener("DOMContentLoaded", () => document.querySelector("button[data-tool=scale]")?.click());
}
