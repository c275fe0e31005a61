// Aiming a spell: while it lasts, a tap on the ground gives the form its point, and moves nobody.

import { refreshPanel, whenOffered } from "../panel.js";
import { isNarrow, isOpen, setOpen } from "./layout.js";

const byId = (id) => document.getElementById(id);
const table = byId("table");
const spot = () => table.querySelector("#order [name=spot]");
let aimer; // the figure that is aiming
let isWanted = false; // the person has just chosen an action or an answer, which may turn out to need a point

export const isAiming = () => aimer !== undefined;

function setAiming(aiming) {
  isWanted = false;
  if (!aiming && !isAiming()) return;
  aimer = aiming ? byId("panel").dataset.actor : undefined;
  for (const each of [table, byId("board")]) each.classList.toggle("aiming", aiming);
  byId("board-aim").hidden = !aiming;
  table.dispatchEvent(new Event("layout"));
}

function nameTheSpell() {
  const chosen = table.querySelector("#order [name=spell]:checked + span, #order [name=spell] :checked");
  byId("board-aim").querySelector("b").textContent = `Aiming ${chosen?.firstChild.textContent.trim() ?? "a spell"}`;
}

table.addEventListener("htmx:afterSettle", ({ detail }) => {
  if (detail.target?.id !== "panel") return;
  if (!spot() || (isAiming() && aimer !== byId("panel").dataset.actor)) setAiming(false);
  else if (isWanted) setAiming(true);
  if (isAiming()) nameTheSpell();
});

table.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.closest("#panel-actions")) isWanted = true;
  if (button?.id === "stop-aiming" || (button?.dataset.fold === "act" && !isOpen("act"))) setAiming(false);
  if (button?.id === "aim") {
    setAiming(true);
    nameTheSpell();
    if (isNarrow()) setOpen("act", false);
  }
});

table.addEventListener("input", ({ target }) => {
  if (["spell", "towards"].includes(target.name)) isWanted = true;
});

table.addEventListener("keydown", ({ key }) => key === "Escape" && setAiming(false));
table.addEventListener("acted", () => setAiming(false));

table.addEventListener("board:aim", ({ detail: { x, y } }) =>
  whenOffered(() => {
    if (!spot()) return;
    spot().value = `${x.toFixed(1)}, ${y.toFixed(1)}`;
    refreshPanel(0);
  }),
);
