// Keeps the log about as long as a fresh page's, however long the table is open. What is dropped leaves a button that
// fetches it again, and nothing is taken from under a reader.

const log = document.getElementById("log");
const KEPT = 50; // entries: a page of the log
const KEPT_BELOW_A_READER = 10;
const DROPPED_AT_ONCE = 20; // at least, so that it is seldom done
const LINES = ".batch, .entry:not(.batch *)";

let readTo; // the newest line when the reader last moved

const lines = () => [...log.querySelectorAll(LINES)];
const entriesOf = (line) => (line.matches(".entry") ? [line] : [...line.querySelectorAll(".entry")]);
const idOf = (entry) => entry.id.replace("entry-", "");

/** Returns all but the newest lines that hold `kept` entries. */
function allButNewest(some, kept) {
  let [count, end] = [0, some.length];
  while (end && count < kept) count += entriesOf(some[--end]).length;
  return some.slice(0, end);
}

const areMany = (some) => some.flatMap(entriesOf).length >= DROPPED_AT_ONCE;

/** Puts a button in place of all between two lines, or of all before one. */
function leaveGap(above, below) {
  const gap = new Range();
  if (above) gap.setStartAfter(above);
  else gap.setStart(log, 0);
  gap.setEndBefore(below);
  gap.deleteContents();
  const button = document
    .getElementById("log-gaps")
    .content.querySelector(above ? ".later" : ".earlier")
    .cloneNode(true);
  const bounds = new URLSearchParams({ before: idOf(entriesOf(below)[0]) });
  if (above) bounds.set("after", idOf(entriesOf(above).at(-1)));
  button.setAttribute("hx-get", `${button.getAttribute("hx-get")}&${bounds}`);
  gap.insertNode(button);
  htmx.process(button);
}

/**
 * For someone who follows the newest entries. Those in sight stay, unless a filter will fetch them again.
 * Returns whether any were dropped.
 */
export function dropOldest() {
  const all = lines();
  let old = allButNewest(all, KEPT);
  if (areMany(old) && !log.matches(".filtered")) {
    const { top } = log.getBoundingClientRect();
    old = old.filter((line) => line.getBoundingClientRect().bottom <= top);
  }
  if (areMany(old)) leaveGap(undefined, all[old.length]);
  return areMany(old);
}

/** For someone who has scrolled up. What they had stays, and what has come since is dropped but for the newest. */
export function dropUnread() {
  const all = lines();
  if (!readTo?.isConnected) readTo = all.at(-1);
  const since = all.slice(all.indexOf(readTo) + 1);
  const unread = allButNewest(since, KEPT_BELOW_A_READER);
  if (areMany(unread)) leaveGap(readTo, since[unread.length]);
}

for (const name of ["scroll", "click"]) {
  log.addEventListener(name, () => {
    readTo = lines().at(-1);
  });
}
