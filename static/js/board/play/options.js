// What the selected figure could do: how far it can go, and its deeds on each target. The server works out both.

import { byId } from "../marks.js";
import { showOdds } from "./labels.js";
import { announce, ask, board, html, svg } from "./parts.js";
import { actor } from "./selected.js";

const SETTLING = 120; // milliseconds after an update, since others often follow it
const reach = byId("board-reach");

let latest = Promise.resolve();
let underWay; // the requests that the server is still working on
let asked = 0;
let shownFor = "";

/** The server's answer for the selected figure, once the newest has come. */
export const offeredDeeds = () => latest;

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

async function load(number, delay) {
  const token = actor();
  const subject = token ? `${token.id} ${token.dataset.at}` : "";
  if (subject !== shownFor) {
    drawReach();
    showOdds(new Map());
  }
  shownFor = subject;
  if (!token) return undefined;
  if (delay) await Promise.all([underWay, new Promise((resolve) => setTimeout(resolve, delay))]);
  if (number !== asked) return latest;
  const figure = token.dataset.id;
  const reaching = ask(board.dataset.reachUrl, { figure, gait: byId("board-gait")?.value ?? "" }).then((answer) => {
    if (number === asked) drawReach(answer?.outlines);
  });
  const offering = ask(board.dataset.deedsUrl, { figure });
  underWay = Promise.all([reaching, offering]);
  const offered = await offering;
  if (number !== asked) return latest;
  showOdds(oddsOf(offered?.deeds));
  announce("offered", offered);
  return offered;
}

export function askAgain(delay = 0) {
  latest = load(++asked, delay);
}

if (board.dataset.deedsUrl) {
  board.addEventListener("board:selected", () => askAgain());
  byId("board-gait")?.addEventListener("change", () => askAgain());
  document.addEventListener("live:after", ({ detail }) => {
    if (detail.regions.some((name) => name !== "online")) askAgain(SETTLING);
  });
}
