// Filters the table's log. What the page holds, or the stream brings, is hidden by its tags. The server sifts all that is older.

import { dropDown } from "./drops.js";

const form = document.getElementById("log-filter");
const log = document.getElementById("log");
const state = document.getElementById("log-filter-state");
const chosen = () => [...form.querySelectorAll("[data-tags]:checked")];
let groups = []; // of tags: an entry needs one from each
let older; // holds what the server found before the page's own first entry

function passes(entry) {
  const tags = entry.dataset.tags.split(" ");
  return groups.every((group) => group.some((tag) => tags.includes(tag)));
}

function showState() {
  const labels = chosen().map((each) => (each.labels?.[0] ?? each).textContent.trim()).join(", ");
  const none = !log.querySelector(".entry:not([hidden]), .older.htmx-request, .older .earlier");
  const words = labels && `${none ? "Nothing for" : "Showing"}: ${labels}`;
  if (state.textContent !== words) state.textContent = words;
  form.querySelector("[type=reset]").hidden = !labels;
}

function hideOthers(within) {
  for (const entry of [within, ...within.querySelectorAll(".entry")]) {
    if (entry.matches(".entry")) entry.hidden = !passes(entry);
  }
}

async function fetchOlder() {
  older?.remove();
  older = undefined;
  const button = log.querySelector(".earlier");
  if (button) button.hidden = groups.length > 0;
  if (!button?.hidden) return;
  const box = Object.assign(document.createElement("div"), { className: "older", ariaLive: "off" });
  log.prepend((older = box));
  await htmx.ajax("GET", `${button.getAttribute("hx-get")}&${new URLSearchParams(new FormData(form))}`, { source: box, target: box });
  if (box === older) log.scrollTop = log.scrollHeight;
  showState();
}

function apply() {
  const byField = new Map();
  for (const each of chosen()) {
    const { name } = each.closest("[name]");
    byField.set(name, [...(byField.get(name) ?? []), ...each.dataset.tags.split(" ")]);
  }
  groups = [...byField.values()];
  log.classList.toggle("filtered", groups.length > 0);
  fetchOlder();
  hideOthers(log);
  showState();
  log.scrollTop = log.scrollHeight;
}

new MutationObserver((changes) => {
  if (!groups.length) return;
  const added = changes.flatMap((change) => [...change.addedNodes]).filter((node) => node instanceof Element);
  added.forEach(hideOthers);
  // After a long absence the stream replaces the whole log, and a long log drops its oldest entries.
  if (!older?.isConnected && log.querySelector(".earlier:not([hidden])")) fetchOlder();
  showState();
}).observe(log, { childList: true, subtree: true });

dropDown(form.querySelector("details"));
form.addEventListener("change", apply);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("htmx:afterSettle", () => groups.length && apply()); // the chosen figure may be gone from the list
form.addEventListener("reset", (event) => {
  event.preventDefault();
  for (const input of form.querySelectorAll("input")) input.checked = false;
  form.elements.figure.value = "";
  form.querySelector("summary").focus();
  apply();
});
