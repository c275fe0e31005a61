// The sheet beside the referee's board, with orders or a plan on it. While it is open, taps on the board go to it.

import { byId } from "../marks.js";
import { addTool, chooseFirstTool, chooseTool, hand } from "../tools.js";
import { inchesIn, show, stage } from "../view.js";

export const sheet = byId("board-sheet");
const kinds = {};
let opener;

/** `tool` is used while the element with this id is on the sheet. It may have `drawn()` and `closed()` too. */
export function addSheet(id, tool) {
  kinds[id] = tool;
}

const kindShown = () => Object.entries(kinds).find(([id]) => byId(id)?.closest("#board-sheet"))?.[1];

function makeRoom() {
  byId("board").parentElement.classList.toggle("with-sheet", Boolean(sheet.querySelector(".board-sheet")));
}

function empty() {
  const hadFocus = sheet.contains(document.activeElement);
  sheet.replaceChildren();
  makeRoom();
  for (const kind of Object.values(kinds)) kind.closed?.();
  if (hadFocus) (opener?.isConnected ? opener : stage).focus({ preventScroll: true });
}

export function close() {
  empty();
  if (byId("board").dataset.tool === "sheet") chooseFirstTool();
}

addTool("sheet", () => kindShown());

sheet.addEventListener("htmx:afterSettle", ({ detail }) => {
  const kind = kindShown();
  makeRoom();
  if (detail.target !== sheet || !kind) return;
  const { elt } = detail.requestConfig;
  const isNew = hand.tool !== kind;
  if (isNew) {
    for (const other of Object.values(kinds)) if (other !== kind) other.closed?.();
    opener = elt;
    chooseTool({ dataset: { tool: "sheet" } });
  }
  kind.drawn?.(isNew);
  show();
  byId("board").dispatchEvent(new Event("board:sheet", { bubbles: true }));
});

sheet.addEventListener("click", ({ target }) => target.closest("[data-close-sheet]") && close());
sheet.addEventListener("sheet:done", close);
byId("board").addEventListener("keydown", ({ key }) => key === "Escape" && sheet.firstChild && close(), true);
stage.addEventListener("view", () => sheet.firstChild && byId("board-plan").style.setProperty("--pixel", inchesIn(1)));
byId("board").addEventListener("board:tool", () => byId("board").dataset.tool !== "sheet" && empty());
