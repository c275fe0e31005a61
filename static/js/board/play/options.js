// What the selected figure could do: how far it can go, and its deeds on each target. The server works out both. The
// page asks when the selection changes, and after an update the stream brings them, unless the server is busy.

import { byId } from "../marks.js";
import { showOdds } from "./labels.js";
import { announce, ask, board, html, svg } from "./parts.js";
import { actor } from "./selected.js";

const reach = byId("board-reach");

let latest = Promise.resolve();
let takeStreamed = () => {};
let isPutOff = false;
let asked = 0;
let shownFor = "";

/** The server's answer for the selected figure. Whoever needs it does not wait for the stream. */
export function offeredDeeds() {
  takeStreamed();
  return latest;
}

function drawReach(outlines = []) {
  const paths = outlines.flatMap(({ key, d }, index) => [
    svg("path", { d, class: "casing" }),
    svg("path", { d, class: index ? "farther" : "nearest", "data-gait": key }),
  ]);
  reach.replaceChildren(...paths);
  byId("board-legend").replaceChildren(...outlines.map(({ label }) => html("span", {}, label)));
}

/** The best of the possible deeds on each target. */
function oddsOf(deeds = []) {
  const odds = new Map();
  for (const { target, why_not, brief, chance, guess, verb } of deeds) {
    const about = guess ? "≈ " : "";
    if (why_not || odds.has(target)) continue;
    const order = odds.size;
    odds.set(target, { brief: about + (brief || chance || verb), chance: about + (chance || verb), guess, order });
  }
  return odds;
}

/** What the stream brings next, or undefined if it has nothing to go by. */
function nextStreamed() {
  takeStreamed();
  return new Promise((resolve) => {
    takeStreamed = resolve;
  });
}

function clear() {
  drawReach();
  showOdds(new Map());
}

/** A busy server leaves them until somebody turns to the board. */
function putOff() {
  clear();
  isPutOff = true;
}

async function load(number, streamed) {
  const token = actor();
  const subject = token ? `${token.id} ${token.dataset.at}` : "";
  if (subject !== shownFor) clear();
  shownFor = subject;
  if (!token) return undefined;
  const figure = token.dataset.id;
  const gaits = byId("board-gait");
  let offered = gaits?.selectedIndex > 0 ? undefined : await streamed;
  if (number !== asked) return latest;
  if (offered?.figure !== figure) offered = await ask(board.dataset.deedsUrl, { figure, gait: gaits?.value ?? "" });
  if (number !== asked) return latest;
  drawReach(offered?.outlines);
  showOdds(oddsOf(offered?.deeds));
  announce("offered", offered);
  return offered;
}

export function askAgain(streamed) {
  isPutOff = false;
  latest = load(++asked, streamed);
  if (!streamed) takeStreamed();
}

if (board.dataset.deedsUrl) {
  board.addEventListener("board:selected", () => askAgain());
  byId("board-gait")?.addEventListener("change", () => askAgain());
  document.addEventListener("live:after", ({ detail }) => {
    if (detail.regions.some((name) => name !== "online")) askAgain(nextStreamed());
  });
  document.addEventListener("live:options", ({ detail }) => (detail.later ? putOff() : takeStreamed(detail)));
  for (const name of ["pointermove", "pointerdown", "keydown"])
    board.addEventListener(name, () => isPutOff && askAgain());
  document.addEventListener("live:panel", ({ detail }) => detail.request === undefined && takeStreamed());
}
