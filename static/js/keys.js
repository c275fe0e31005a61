// Keyboard shortcuts, which templates declare inside an element with data-keys="Heading":
//   data-key="mod+k g,h"      its keys: a space parts alternatives, and a comma keys pressed in turn
//   data-press, data-focus    selectors of what to click and then what to focus; without any, it is itself clicked
//   data-next, data-previous  a selector of buttons to step through
// Its text is its line in the help. It works, and is listed, only while all that it names is there and enabled.

import { leaveField } from "./focus.js";

const PATIENCE = 2000; // between two keys pressed in turn
const OFF = "morval-single-keys-off";
const TYPING = "textarea, select, [contenteditable], input:not([type=checkbox], [type=radio], [type=submit], [type=button])";
const NAMES = { mod: /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl", shift: "Shift" };

const help = document.getElementById("keys");
const switchOn = document.getElementById("single-keys");
const make = (tag, ...children) => {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
};
let begun = { key: "", at: 0 };

const enabled = (selector) => [...document.querySelectorAll(selector)].filter((each) => !each.matches(":disabled, [inert] *"));
const marked = (elements) => elements.find((each) => each.matches("[aria-pressed=true]"));
const keysOf = (shortcut) => shortcut.dataset.key.split(" ").filter((key) => key.startsWith("mod+") || !localStorage.getItem(OFF));

function working(within = document) {
  return [...within.querySelectorAll("[data-keys] [data-key]")].filter((shortcut) => {
    const { press, focus, next, previous } = shortcut.dataset;
    return keysOf(shortcut).length && [press, focus, next, previous].every((selector) => !selector || enabled(selector).length);
  });
}

function step(buttons, by) {
  // Focus moves at once, and the mark only when the server has answered.
  const at = buttons.indexOf(buttons.includes(document.activeElement) ? document.activeElement : marked(buttons));
  const button = buttons.at(at < 0 ? Math.min(by, 0) : (at + by) % buttons.length);
  button.focus();
  button.click();
}

function carryOut(shortcut) {
  const { press, focus, next, previous } = shortcut.dataset;
  if (next || previous) return step(enabled(next ?? previous), next ? 1 : -1);
  if (press) enabled(press)[0].click();
  if (!focus) return press || shortcut.click();
  const choices = enabled(focus);
  const target = marked(choices) ?? choices[0];
  if (target.matches(".drop > summary")) target.parentElement.open = true;
  return target.focus();
}

/** Caps Lock changes no shortcut, and Shift counts only with a letter, since keyboards differ in which signs need it. */
function nameOf({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  if (key?.length !== 1) return "";
  const isLetter = key.toLowerCase() !== key.toUpperCase();
  if (altKey && (isLetter || !ctrlKey)) return ""; // Ctrl with Alt is AltGr, which types signs
  return `${(ctrlKey || metaKey) && !altKey ? "mod+" : ""}${shiftKey && isLetter ? "shift+" : ""}${key.toLowerCase()}`;
}

function onKey(event) {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  const [name, typing] = [nameOf(event), event.target.matches(TYPING)];
  if (typing && event.key === "Escape") leaveField(event.target);
  if (!name || (typing && !name.startsWith("mod+"))) return;
  const key = begun.key && event.timeStamp - begun.at < PATIENCE ? `${begun.key},${name}` : name;
  const shortcuts = working();
  const found = shortcuts.find((each) => keysOf(each).includes(key));
  const begins = shortcuts.some((each) => keysOf(each).some((other) => other.startsWith(`${key},`)));
  begun = { key: begins ? key : "", at: event.timeStamp };
  if (found || begins) event.preventDefault();
  if (found && !event.repeat) carryOut(found);
}

function drawn(key) {
  return key.split(/([,+])/).map((part) => ({ ",": " then ", "+": " + " })[part] ?? make("kbd", NAMES[part] ?? part.toUpperCase()));
}

function listKeys() {
  switchOn.checked = !localStorage.getItem(OFF);
  const sections = [...document.querySelectorAll("[data-keys]")].filter((group) => working(group).length).map((group) => {
    const rows = working(group).map((each) => {
      const keys = keysOf(each).flatMap((key) => [" or ", ...drawn(key)]).slice(1);
      return make("div", make("dt", each.textContent), make("dd", ...keys));
    });
    return make("section", make("h3", group.dataset.keys), make("dl", ...rows));
  });
  document.getElementById("key-list").replaceChildren(...sections);
}

// Players are looking at a shared screen, so nothing of its owner's may open on it.
if (help && !document.body.matches(".shared")) {
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", ({ target }) => {
    const dialog = document.getElementById(target.closest("[data-opens]")?.dataset.opens);
    dialog?.dispatchEvent(new Event("opening"));
    dialog?.showModal();
  });
  help.addEventListener("opening", listKeys);
  switchOn.addEventListener("change", () => {
    localStorage.setItem(OFF, switchOn.checked ? "" : "yes");
    listKeys();
  });
  document.querySelector(".jump-button kbd").textContent = `${NAMES.mod} K`;
}
