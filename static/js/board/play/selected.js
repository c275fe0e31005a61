// Which tokens are selected and which are aimed at. The server draws tokens without knowing, so they are marked here.

import { announce, board, tokenOf } from "./parts.js";

let actors = [];
let targets = [];

function mark(name, ids) {
  for (const token of board.querySelectorAll(`.token.${name}`)) {
    if (!ids.includes(token.dataset.id)) token.classList.remove(name);
  }
  for (const id of ids) tokenOf(id)?.classList.add(name);
}

export function markSelected(ids = actors) {
  const isNew = String(ids) !== String(actors);
  actors = ids;
  mark("selected", actors);
  if (isNew) announce("selected");
}

export function markTargets(ids = targets) {
  targets = ids;
  mark("targeted", targets);
}

/** The selected tokens that the viewer may move. */
export const movers = () => actors.map(tokenOf).filter((token) => token?.matches(".movable"));

/** The one selected token, if its moves and odds are the viewer's to see. A referee may be looking on as its player. */
export function actor() {
  const token = actors.length === 1 ? tokenOf(actors[0]) : undefined;
  return token?.matches(board.dataset.query ? ".mine" : ".movable") ? token : undefined;
}

document.addEventListener("live:after", () => {
  markSelected();
  markTargets();
});
