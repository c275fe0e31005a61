// Out of danger, a move is a walk: it has no allowance, and takes the whole party unless that is switched off.

import { byId } from "../marks.js";

/** Returns where to send a token's move and what to send with it, if that move is a walk. */
export function walkOf(token, gait = byId("board-gait")?.value) {
  const ease = byId("at-ease")?.dataset;
  if (!token || gait === "place" || !ease?.walkers.split(" ").includes(token.dataset.id)) return undefined;
  return { url: ease.url, together: byId("walk-together").checked ? "1" : "" };
}
