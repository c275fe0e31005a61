// Plays out the cues of entries as they arrive: a figure travels, a missile flies, and a word rises.
// The board already shows the outcome, so nothing waits for this.

import { apart, byId, pair } from "../marks.js";
import { inchesIn, placeOf } from "../view.js";
import { labelsOf } from "./labels.js";
import { pointOf, radiusOf, svg, tokenOf } from "./parts.js";

const MOST_CUES = 120; // of one update
const PER_INCH = 55; // milliseconds
const LONGEST_TRAVEL = 650;
const FLIGHT = 320;
const RISE = 1700;
const SHAPES = { missile: "M-22 0H0M-6-4L0 0L-6 4M-22 0l-4-3M-22 0l-4 3", spell: "M0 0h.1M-11 0h.1M-19 0h.1" };

const layer = byId("board-results");
const isStill = matchMedia("(prefers-reduced-motion: reduce)");
let known; // the entries that the page had before this update

const entries = () => [...document.querySelectorAll("[data-cues]")];
const at = ({ x, y }) => `translate(${x}px, ${y}px)`;

/** Shows an element for the length of its animation. */
function flash(element, frames, timing) {
  layer.append(element);
  element.animate(frames, timing).onfinish = () => element.remove();
}

/** Returns how long it takes. */
function travel(token, path) {
  const points = [...path.map(pointOf), placeOf(token)];
  const lengths = [0];
  for (const [index, point] of points.slice(1).entries()) lengths.push(lengths[index] + apart(points[index], point));
  const length = lengths.at(-1);
  if (!length) return 0;
  const duration = Math.min(150 + length * PER_INCH, LONGEST_TRAVEL);
  const frames = points.map((point, index) => ({ transform: at(point), offset: lengths[index] / length }));
  token.animate(frames, { duration, easing: "ease-in-out" });
  requestAnimationFrame(() => {
    for (const label of labelsOf(token)) label.animate({ opacity: [0, 0] }, duration);
  });
  return duration;
}

function strike(kind, token, target, delay) {
  const [from, to] = [placeOf(token), placeOf(target)];
  if (kind === "blow") {
    const lunge = `${(to.x - from.x) * 0.3}px ${(to.y - from.y) * 0.3}px`;
    token.animate({ translate: ["0 0", lunge, "0 0"] }, { duration: FLIGHT, delay });
    return;
  }
  const turned = `rotate(${Math.atan2(to.y - from.y, to.x - from.x)}rad) scale(${inchesIn(1)})`;
  const paths = ["casing", ""].map((name) => svg("path", { d: SHAPES[kind], class: name }));
  const frames = [from, to].map((point) => ({ transform: `${at(point)} ${turned}`, opacity: 1 }));
  flash(svg("g", { class: `flying ${kind}` }, ...paths), frames, { duration: FLIGHT, delay });
}

function raise(token, word, delay) {
  const { x, y } = placeOf(token);
  const transform = `translate(${pair({ x, y: y - radiusOf(token) })}) scale(${inchesIn(1)})`;
  const frames = { opacity: [1, 1, 1, 1, 0] };
  if (!isStill.matches) frames.translate = ["0 0", `0 ${-inchesIn(34)}px`];
  const text = svg("g", { class: "rising" }, svg("text", { transform }, word));
  flash(text, frames, { duration: RISE, delay, easing: "ease-out" });
}

/** Joins each figure's paths. An entry may give the referee a path twice, and the whole one comes first. */
function pathsIn(cueLists) {
  const paths = new Map();
  for (const cues of cueLists) {
    const travels = cues.filter((cue) => cue.kind === "travel");
    for (const { who, path } of travels.filter((cue) => travels.find((each) => each.who === cue.who) === cue)) {
      paths.set(who, [...(paths.get(who) ?? []), ...path]);
    }
  }
  return paths;
}

function play(cueLists) {
  let arrived = 0;
  if (!isStill.matches) {
    for (const [id, path] of pathsIn(cueLists)) {
      if (tokenOf(id)) arrived = Math.max(arrived, travel(tokenOf(id), path));
    }
  }
  const cues = cueLists.flat().slice(-MOST_CUES);
  const strikes = isStill.matches ? [] : cues.filter((cue) => tokenOf(cue.who) && tokenOf(cue.target));
  for (const { kind, who, target } of strikes) strike(kind, tokenOf(who), tokenOf(target), arrived);
  const words = new Map(cues.filter((cue) => cue.word && tokenOf(cue.who)).map((cue) => [cue.who, cue.word]));
  for (const [id, word] of words) raise(tokenOf(id), word, arrived + (strikes.length ? FLIGHT : 0));
}

document.addEventListener("live:before", () => {
  known = new Set(entries().map((entry) => entry.dataset.entry));
});

document.addEventListener("live:after", () => {
  const fresh = known && !document.hidden ? entries().filter((entry) => !known.has(entry.dataset.entry)) : [];
  known = undefined;
  if (fresh[0]?.closest(".latest")) fresh.reverse(); // which lists the newest first
  play(fresh.map((entry) => JSON.parse(entry.dataset.cues)));
});
