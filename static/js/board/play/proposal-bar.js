// The bar that shows what is proposed, and whose button does it.

import { byId } from "../marks.js";
import { html } from "./parts.js";

const bar = byId("board-proposal");
let handlers = {};

function oddsList(odds) {
  return odds.map(({ percent, text, success }) =>
    html("li", { className: success ? "hoped" : "feared" }, html("b", {}, percent), html("span", {}, text)),
  );
}

/**
 * `others` are alternatives, each with its `words` and what happens when it is `chosen`. `onGo` is told whether real
 * dice were asked for.
 */
export function showBar({ words, terms = [], note = "", odds = [], verb, mayGo, mayType, others = [], onGo, onMore }) {
  handlers = { onGo, onMore };
  byId("deed-words").textContent = words;
  byId("deed-terms").replaceChildren(...terms.map((each) => html("span", { className: "tag" }, each)));
  byId("deed-note").textContent = odds.length ? "" : note;
  byId("deed-odds").hidden = !odds.length;
  byId("deed-odds").querySelector("summary").textContent = note || "Odds";
  byId("deed-odds")
    .querySelector("ul")
    .replaceChildren(...oddsList(odds));
  byId("deed-others").replaceChildren(
    ...others.map((each) => html("button", { type: "button", className: "small", onclick: each.chosen }, each.words)),
  );
  // presses.js knows by the value that the button has come to mean something else.
  Object.assign(byId("deed-go"), { textContent: verb, value: words, disabled: !mayGo });
  byId("deed-dice").hidden = !(mayGo && mayType);
  byId("deed-more").hidden = !onMore;
  bar.hidden = false;
}

export function hideBar() {
  if (!bar || bar.hidden) return;
  if (bar.contains(document.activeElement)) byId("stage").focus({ preventScroll: true });
  bar.hidden = true;
  byId("deed-odds").open = false;
}

export function focusBar() {
  bar.querySelector("button[type=submit]:enabled, #deed-cancel").focus({ preventScroll: true });
}

bar?.addEventListener("submit", (event) => {
  event.preventDefault();
  handlers.onGo(event.submitter?.id === "deed-dice");
});

// The Enter that chose a target must not go on to throw by being held down.
bar?.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());

byId("deed-more")?.addEventListener("click", () => handlers.onMore());
