// Selecting several figures. The panel says who is selected; this page only remembers what it has asked for since.

import { showNotice } from "./notices.js";
import { refreshPanel, whenOffered } from "./panel.js";

const table = document.getElementById("table");
const roster = table.querySelector(".roster");
const byId = (id) => document.getElementById(id);
const idsOf = (rows) => rows.map((row) => row.id.replace("figure-", ""));
let asked; // and not yet drawn
let anchor; // where a range begins
let adding = false; // each tap adds or drops a figure

export const selection = () => asked ?? byId("panel").dataset.actor.split(",").filter(Boolean);
export const addsTo = (event) => adding || event.shiftKey || event.ctrlKey || event.metaKey;

function selectable(within = roster) {
  const any = byId("roster-foot")?.hasAttribute("data-selects-any");
  return [...within.querySelectorAll(any ? "li[id]" : "li.mine")];
}

/** Those still standing, unless none is. */
function sideOf(heading) {
  const rows = selectable(heading.closest("h2").nextElementSibling);
  const standing = rows.filter((row) => !row.matches(".out"));
  return idsOf(standing.length ? standing : rows);
}

function select(ids, afresh = false) {
  const own = idsOf(selectable());
  const chosen = own.filter((id) => ids.includes(id));
  const most = Number(byId("roster-foot")?.dataset.most);
  if (chosen.length > most) return showNotice(`No more than ${most} figures can be selected at once.`);
  const keepsAnswers = !afresh && chosen.length > 1 && byId("panel").dataset.actor.includes(",");
  asked = chosen;
  table.dispatchEvent(new Event("selecting"));
  return keepsAnswers ? refreshPanel(0) : htmx.trigger("#selector", "select");
}

export function toggle(id) {
  if (!idsOf(selectable()).includes(id)) return showNotice("Only your own figures can be selected together.");
  anchor = id;
  const now = selection();
  return select(now.includes(id) ? now.filter((each) => each !== id) : [...now, id]);
}

function extendTo(id) {
  const ids = idsOf(selectable());
  const ends = [anchor ?? selection()[0], id].map((each) => ids.indexOf(each));
  if (ends.includes(-1)) toggle(id);
  else select([...selection(), ...ids.slice(Math.min(...ends), Math.max(...ends) + 1)]);
}

function chooseSide(heading, event) {
  const [side, now] = [sideOf(heading), selection()];
  if (side.every((id) => now.includes(id))) select(now.filter((id) => !side.includes(id)));
  else if (addsTo(event)) select([...now, ...side]);
  else select(side, true);
}

/** Setting an attribute restyles its element even if the value is the same. */
function press(button, isPressed) {
  if (button && button.getAttribute("aria-pressed") !== String(isPressed))
    button.setAttribute("aria-pressed", isPressed);
}

export function markSelection() {
  const now = selection();
  const own = new Set(idsOf(selectable()));
  for (const button of roster.querySelectorAll("button[data-actor]")) {
    const { actor } = button.dataset;
    press(button, actor ? now.includes(actor) : !now.length);
    button.toggleAttribute("data-selectable", own.has(actor));
  }
  for (const heading of roster.querySelectorAll(".whole-side")) {
    press(
      heading,
      sideOf(heading).every((id) => now.includes(id)),
    );
  }
  adding &&= Boolean(byId("select-several"));
  press(byId("select-several"), adding);
  roster.classList.toggle("several", adding || now.length > 1);
}

// Ahead of the button's own request, which would select that figure alone.
roster.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    const id = button?.dataset.actor;
    if (button?.id === "select-several") {
      adding = !adding;
      markSelection();
    } else if (button?.matches(".whole-side")) {
      chooseSide(button, event);
    } else if (id && addsTo(event)) {
      event.stopPropagation();
      whenOffered(() => (event.shiftKey ? extendTo(id) : toggle(id))); // in turn with taps on the board
    } else if (id !== undefined) {
      anchor = id || undefined;
      asked = undefined;
    }
  },
  true,
);

table.addEventListener("htmx:configRequest", ({ detail }) => {
  if (asked && ["selector", "panel"].includes(detail.elt.id)) detail.parameters.actor = asked.join(",");
});

table.addEventListener("htmx:beforeSend", ({ detail }) => {
  const sent = asked;
  if (!sent || !["selector", "panel"].includes(detail.requestConfig.elt.id)) return;
  detail.xhr.addEventListener("loadend", () => {
    if (asked === sent) asked = undefined;
    table.dispatchEvent(new Event("selecting"));
  });
});

// A phone's next tap on a token or a name is for looking or aiming again.
table.addEventListener("acted", () => {
  adding = false;
  markSelection();
});
