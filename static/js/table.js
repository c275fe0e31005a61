// The table: keeping the action panel's odds fresh, the log's scrolling, and a phone's tabs.

const table = document.getElementById("table");
const log = document.getElementById("log");
const byId = (id) => document.getElementById(id);
let following = true;
let typing;
let wantsDie = false;

function showTab(name) {
  table.dataset.tab = name;
  for (const button of table.querySelectorAll("[data-show]")) {
    button.setAttribute("aria-pressed", button.dataset.show === name);
  }
}

function markSelected() {
  for (const button of table.querySelectorAll("button[data-actor]")) {
    button.setAttribute("aria-pressed", button.dataset.actor === byId("panel").dataset.actor);
  }
}

function refreshPanel(delay) {
  clearTimeout(typing);
  typing = setTimeout(() => htmx.trigger("#panel", "refresh"), delay);
}

function showLatest() {
  const latest = log.querySelector(".entry:last-child")?.cloneNode(true);
  latest?.removeAttribute("id");
  latest?.querySelector(".about")?.remove();
  byId("latest").replaceChildren(latest ?? "");
  if (following) log.scrollTop = log.scrollHeight;
}

/** Whoever asked to type their dice is taken from one die to the next. */
function focusDie() {
  const input = table.querySelector(".unfinished [name=face]");
  if (wantsDie && input && matchMedia("(pointer: fine)").matches) input.focus();
  if (input) wantsDie = false;
}

table.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.show) showTab(button.dataset.show);
  if (button?.hasAttribute("data-actor")) showTab("act");
  if (button?.closest("#panel-actions, .roster")) byId("more-actions")?.removeAttribute("open");
  if (button?.id === "use-my-dice" || button?.closest(".unfinished")) wantsDie = true;
});

table.addEventListener("input", ({ target }) => {
  if (target.form?.id === "order") refreshPanel(target.matches("[type=text], textarea") ? 200 : 0);
});

table.addEventListener("live:before", () => {
  following = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
});

table.addEventListener("live:after", () => {
  showLatest();
  markSelected();
  focusDie();
  refreshPanel(0);
});

table.addEventListener("htmx:afterSettle", markSelected);
table.addEventListener("acted", () => table.querySelector(".act").scrollTo(0, 0));

byId("chat")?.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.status !== 204) return;
  const input = detail.elt.elements.text;
  const sent = detail.requestConfig.parameters.text;
  if (input.value.startsWith(sent)) input.value = input.value.slice(sent.length);
  byId("chat-error").replaceChildren();
  log.scrollTop = log.scrollHeight;
});

showLatest();
markSelected();
