// The referee's tools for places: a new pin or outline, and setting down the pins of places that have none.

import { byId, clear, cursor, pair, post, read } from "../marks.js";
import { Sketch } from "../sketch.js";
import { sketching } from "../sketching.js";
import { addTool, chooseFirstTool } from "../tools.js";
import { inchesIn, onBoard, placeOf, stage } from "../view.js";
import { openCard } from "./cards.js";

const dialogFrom = (url) => htmx.ajax("GET", url, { target: "#dialog" });
const draw = (url, points) => post(url, { step: "draw", points });

/** At the table a pin opens its notes, and in the editor its form. */
export function openPin({ dataset }) {
  if (byId("card-at-hand")) openCard(`${dataset.place}notes/`);
  else dialogFrom(`${dataset.place}edit/`);
}

export function dragPin(target) {
  const pin = target.closest("[data-place]");
  if (!pin) return undefined;
  return {
    to: placeOf(pin),
    reach(point) {
      this.to = onBoard(point);
      cursor(this.to);
    },
    drop(point) {
      cursor();
      draw(`${pin.dataset.place}step/`, pair(onBoard(point)));
    },
    cancel: () => cursor(),
  };
}

addTool("place", (button) => {
  const { form, url } = button.dataset;
  const ask = (points) => {
    clear();
    dialogFrom(`${url}?${new URLSearchParams({ points })}`);
  };
  const tool = sketching(new Sketch(form, ask), button.textContent.trim());
  if (form !== "spot") return tool;
  return {
    ...tool,
    grab: dragPin,
    tap(target, point) {
      const pin = target.closest("[data-place]");
      if (pin) dialogFrom(`${pin.dataset.place}edit/`);
      else tool.tap(target, point);
    },
  };
});

addTool("redraw-place", (button) => {
  const send = (points) => {
    draw(button.dataset.url, points);
    chooseFirstTool();
  };
  return sketching(new Sketch(button.dataset.form, send), button.textContent.trim());
});

addTool("set-pins", (button) => {
  const all = [...button.parentElement.children];
  const waiting = all.slice(all.indexOf(button)).map((each) => ({ name: each.textContent, url: each.dataset.url }));
  const prompt = () => read(waiting[0].name, `Pick its place. ${waiting.length - 1 || "No"} more after it.`);
  prompt();
  return {
    usesCursor: true,
    isIdle: () => true,
    tap(_target, point) {
      draw(waiting.shift().url, pair(onBoard(point)));
      if (waiting.length) prompt();
      else chooseFirstTool();
    },
  };
});

// Pins keep their size on the screen.
stage.addEventListener("view", () => byId("live-pins")?.style.setProperty("--pixel", inchesIn(1)));

if (new URLSearchParams(location.search).has("pins")) {
  const first = () => document.querySelector("[data-tool=set-pins]") ?? document.querySelector("[data-tool=place]");
  addEventListener("DOMContentLoaded", () => first()?.click());
}
