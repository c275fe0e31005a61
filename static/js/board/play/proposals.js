// A tap proposes: a move, a deed on a foe, or the use of a door. Nothing is done until the bar's button is pressed.

import { byId, clear, post } from "../marks.js";
import { bringIntoSight, placeOf } from "../view.js";
import { Drag } from "./drag.js";
import { drawLabels } from "./labels.js";
import { askAgain, offeredDeeds } from "./options.js";
import { announce, ask, board, pointOf, tokenOf } from "./parts.js";
import { hideBar, showBar } from "./proposal-bar.js";
import { drawRoute, wipeRoute } from "./route.js";
import { actor, markTargets, movers } from "./selected.js";

let proposed; // { deed } or { drag, token }
let tries = 0; // so that an answer which has been overtaken proposes nothing

export const proposedTarget = () => proposed?.deed?.target;

export function withdraw() {
  tries++;
  if (!proposed) return;
  proposed.drag?.cancel();
  proposed = undefined;
  board.classList.remove("proposing");
  wipeRoute();
  hideBar();
  markTargets([]);
  drawLabels();
  announce("proposal");
}

function begin(proposal) {
  proposed?.drag?.cancel();
  clear();
  wipeRoute();
  proposed = proposal;
  board.classList.add("proposing");
  announce("proposal", proposal);
}

export function proposeMove(point, gait) {
  const [token] = movers();
  if (!token) return;
  tries++;
  begin({ token, at: token.dataset.at });
  const who = movers().length > 1 ? `${movers().length} figures` : token.dataset.name;
  const onGo = () => {
    proposed.drag = undefined;
    withdraw();
    drag.drop();
  };
  const show = ({ measure = "", note = "", ways = [] }) => {
    const others = ways.map(({ key, label }) => ({ words: label, chosen: () => proposeMove(point, key) }));
    const reading = [measure, note].filter(Boolean).join(". ");
    showBar({ words: `Move ${who}`, note: reading, verb: "Move here", mayGo: true, others, onGo });
  };
  const drag = new Drag(token, { gait, onMeasured: show });
  if (gait) drag.values.chosen = "1";
  proposed.drag = drag;
  markTargets([]);
  show({});
  drag.reach(point);
}

async function carryOut({ figure, start, move }, { key, target, door, guard }, typed) {
  const values = { figure, start, move, deed: key, target, door, guard, typed: typed ? "1" : "" };
  withdraw();
  await post(board.dataset.deedsUrl, values);
  askAgain();
}

const stateOf = ({ start, move }, deed) => JSON.stringify([start, move, deed]);

/** An action's form acts from where the figure stands, so it is no use for a deed that begins with a move. */
const formFor = (deed) => (deed.action && !deed.path.length ? () => announce("more", deed) : undefined);

function proposeDeed(offered, deed, onMore = formFor(deed)) {
  begin({ deed, onMore, state: stateOf(offered, deed) });
  const others = offered.deeds
    .filter((each) => each !== deed && each.target === deed.target && !each.why_not)
    .map((each) => ({ words: each.words, chosen: () => proposeDeed(offered, each, deed.door ? onMore : undefined) }));
  if (deed.target && deed.path.length && movers().length) {
    others.push({ words: "Only go there", chosen: () => proposeMove(pointOf(deed.path.at(-1))) });
  }
  showBar({
    words: deed.words,
    terms: deed.circumstances,
    note: deed.why_not || (deed.guess ? `A guess: ${deed.brief}` : deed.brief),
    odds: deed.why_not ? [] : deed.odds,
    verb: deed.verb,
    mayGo: !deed.why_not && movers().length > 0,
    mayType: offered.may_type && deed.throws,
    others,
    onGo: (typed) => carryOut(offered, deed, typed),
    onMore,
  });
  drawRoute(offered.figure, deed);
  markTargets([deed.target]);
  drawLabels();
}

/** Proposes the best deed on a figure, and returns whether there is one. One that cannot be done says why. */
export async function proposeOn(id, { evenIfImpossible }) {
  const number = ++tries;
  const offered = await offeredDeeds();
  if (number !== tries) return true;
  const deeds = offered?.deeds.filter((each) => each.target === id) ?? [];
  const deed = deeds.find((each) => !each.why_not) ?? (evenIfImpossible ? deeds[0] : undefined);
  if (!deed) return false;
  proposeDeed(offered, deed);
  if (tokenOf(id)) bringIntoSight(placeOf(tokenOf(id)));
  return true;
}

/** `onMore` is the referee's way to the form of the door or thing. The deed with `key` is kept if it still can be. */
export async function proposeDoor(door, onMore = null, key = "") {
  const number = ++tries;
  const offered = await ask(board.dataset.deedsUrl, { figure: actor().dataset.id, door });
  if (number !== tries) return;
  const deed = offered?.deeds.find((each) => each.key === key) ?? offered?.deeds[0];
  if (deed) proposeDeed(offered, deed, onMore);
  else if (key) withdraw();
  else onMore?.();
}

/** Keeps a proposed deed up with the table, and withdraws one that is no longer on offer. */
board.addEventListener("board:offered", ({ detail: offered }) => {
  const { deed, onMore } = proposed ?? {};
  if (!deed) return;
  if (deed.door) {
    proposeDoor(deed.door, onMore, deed.key);
    return;
  }
  const again = offered?.deeds.find((each) => each.target === deed.target && each.key === deed.key);
  if (again && stateOf(offered, again) === proposed.state) return;
  document.dispatchEvent(new Event("morphing")); // so that presses.js notices what the button now means
  if (again) proposeDeed(offered, again);
  else withdraw();
});

document.addEventListener("live:after", () => {
  const { token, at, deed } = proposed ?? {};
  const hasMoved = token && tokenOf(token.dataset.id)?.dataset.at !== at;
  if (hasMoved || (deed && !actor())) withdraw();
});

board.addEventListener("board:selected", withdraw);
byId("deed-cancel")?.addEventListener("click", withdraw);
byId("board-proposal")?.addEventListener("keydown", ({ key }) => key === "Escape" && withdraw());
