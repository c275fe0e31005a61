// The log's column: it follows the newest entry, which stays in sight while the column is not.

import { dropOldest, dropUnread } from "./log-length.js";

const table = document.getElementById("table");
const log = document.getElementById("log");
const byId = (id) => document.getElementById(id);
const SPEECH = "[data-kind=happen], [data-kind=chat]";
const THROWS_TOLD = 4;
const BOARD_SHARE = 0.55; // of a phone's height, which the newest entry leaves to the board
const MOST_LINES = 7;
let following = true;
let height = log.clientHeight;
let newest;

function toNewest() {
  log.scrollTop = log.scrollHeight;
}

/** A log that is put away is only transparent, so Tab must be told to pass it by. */
function noteShown() {
  log.tabIndex = [log, log.parentElement].some((each) => getComputedStyle(each).opacity === "0") ? -1 : 0;
}

// Measured against the height that the log had, since the Due strip or a phone's keyboard may just have shortened it.
function noteFollowing() {
  following = log.scrollHeight - log.scrollTop - height < 60;
}

/** The end of a move would hide the foes' turn that came just before it, so their last throws are told with it. */
function throwsBefore(entries) {
  const isEnd = (entry) => entry.dataset.kind === "end_move";
  if (!isEnd(entries.at(-1))) return [];
  const move = entries.slice(entries.slice(0, -1).findLastIndex(isEnd) + 1, -1);
  const start = move.findIndex((entry) => entry.closest(".batch"));
  const turn = start < 0 ? [] : move.slice(start);
  return turn.filter((entry) => entry.querySelector(".die")).slice(-THROWS_TOLD);
}

function showLatest() {
  const entries = [...log.querySelectorAll(".entry")]; // each batch from the stream has a wrapper of its own
  const latest = entries.at(-1);
  if (latest && latest !== newest) {
    const told = [...throwsBefore(entries), latest];
    const textContent = told.map((entry) => entry.firstElementChild.textContent).join(" · ");
    const words = Object.assign(document.createElement("span"), { className: "words", textContent });
    words.classList.toggle("at-length", told.length > 1 || latest.matches(SPEECH));
    const dice = [...latest.querySelectorAll(".die")].slice(0, 4).map((die) => die.cloneNode(true));
    byId("latest").replaceChildren(words, ...dice);
  }
  newest = latest;
  queueMicrotask(keepPlace); // after every other change, so that the page is laid out once
}

function keepPlace() {
  if (!following) return dropUnread();
  toNewest();
  if (dropOldest()) toNewest();
}

new ResizeObserver(() => {
  noteShown();
  noteFollowing();
  height = log.clientHeight;
  if (following) toNewest();
}).observe(log);

new ResizeObserver(([{ contentRect }]) => {
  const spare = contentRect.height - BOARD_SHARE * innerHeight;
  const more = Math.floor(spare / Number.parseFloat(getComputedStyle(byId("latest")).lineHeight));
  byId("latest").style.setProperty("--lines", more > 0 ? Math.min(1 + more, MOST_LINES) : 1);
}).observe(byId("stage"));

table.addEventListener("layout", noteShown);
table.addEventListener("live:before", noteFollowing);
table.addEventListener("live:after", showLatest);

// An overrule is begun at an old entry, and its result is the newest.
document.addEventListener("command:done", ({ target }) => target.matches?.("[data-overrules]") && toNewest());

byId("chat")?.addEventListener("command:done", ({ target, detail }) => {
  const input = target.elements.text;
  const sent = detail.formData.get("text");
  if (input.value.startsWith(sent)) input.value = input.value.slice(sent.length);
  input.dispatchEvent(new Event("input", { bubbles: true }));
  byId("chat-error").replaceChildren();
  toNewest();
});

showLatest();
