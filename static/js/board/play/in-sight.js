// The list in words of what the selected figure sees. Each of its buttons is a tap on that thing.

import { byId } from "../marks.js";
import { hand } from "../tools.js";
import { middle } from "../view.js";
import { board } from "./parts.js";
import { actor } from "./selected.js";

const menu = byId("board-in-sight");

function refresh() {
  if (!menu.open) return;
  const url = `${menu.dataset.url}?figure=${actor()?.dataset.id ?? ""}&${board.dataset.query}`;
  htmx.ajax("GET", url, { source: menu, target: "#in-sight", swap: "morph" }).catch(() => {});
}

if (menu) {
  menu.addEventListener("toggle", refresh);
  board.addEventListener("board:selected", refresh);
  document.addEventListener("live:after", refresh);
  menu.addEventListener("click", ({ target }) => {
    const thing = byId(target.closest("[data-taps]")?.dataset.taps);
    if (!thing) return;
    menu.open = false;
    hand.tool.tap?.(thing, middle(), new KeyboardEvent("keydown"));
  });
}
