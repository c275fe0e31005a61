// Stops a press that cannot have been meant for what it hit: the second half of a double tap, or a press on a button
// that someone else's action has only just changed or moved. Every command is checked, with nothing to declare.

import { showNotice } from "./notices.js";
import { isCommand, pressedBy } from "./request-kinds.js";

const DOUBLE_TAP = 500; // milliseconds
const NEAR = 30; // pixels
const TIME_TO_READ = 1500; // a button whose meaning has changed
const TIME_TO_AIM = 600; // at a button that has appeared or moved
const OWN_ECHO = 1000; // what the stream draws this soon after a command is taken to be its result
const CONTROLS = "button, a, label, summary, [role=button]";
const COMMANDS = "button[hx-post], button[type=submit], [data-door]";
const MEANING = ["hx-post", "hx-vals", "value", "data-door", "data-do"];
const CARRIED =
  'input[type=hidden]:not([name=key], [name=csrfmiddlewaretoken], [name=form_id], [name=spent], [name^="shown."])';

const changed = new WeakMap(); // when each button's meaning last changed
const moved = new WeakMap(); // when each button last appeared or moved, and from where
const meanings = new WeakMap();
const checked = new WeakSet(); // htmx asks again about a request that had to wait its turn
let tap; // the latest, until a key is pressed
let touch; // where a finger came down, and on what
let ownCommands = 0;
let isAnswering = false;

function controlAt(x, y) {
  const element = document.elementFromPoint(x, y);
  return element?.closest(CONTROLS) ?? element;
}

/** All that pressing it would send, but for what the person has typed. */
function meaningOf(button) {
  const form = button.type === "submit" ? button.form : null;
  const carried = [...(form?.querySelectorAll(CARRIED) ?? [])].map((input) => input.value);
  const action = form?.getAttribute("hx-post") ?? form?.getAttribute("action");
  return JSON.stringify([button.textContent, action, carried, MEANING.map((name) => button.getAttribute(name))]);
}

/** An item of the Due strip is not drawn again until its shape changes, and a big fight has many. */
function rememberedMeaningOf(button) {
  const shape = button.form?.dataset.shape;
  if (!shape) return meaningOf(button);
  if (meanings.get(button)?.shape !== shape) meanings.set(button, { shape, meaning: meaningOf(button) });
  return meanings.get(button).meaning;
}

function survey() {
  const buttons = [...document.querySelectorAll(COMMANDS)];
  return new Map(
    buttons.map((each) => [each, { meaning: rememberedMeaningOf(each), box: each.getBoundingClientRect() }]),
  );
}

const holds = (box, { x, y }) => box && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

function noteChanges(before) {
  const at = document.hidden ? Infinity : performance.now();
  const byMeaning = new Map([...before.values()].map((each) => [each.meaning, each]));
  for (const [button, { meaning, box }] of survey()) {
    const was = before.get(button) ?? byMeaning.get(meaning);
    if (was && was.meaning !== meaning) changed.set(button, at);
    else if (!document.hidden && (was?.box.x !== box.x || was.box.y !== box.y))
      moved.set(button, { at, from: was?.box });
  }
}

/** Why this press is not to count: nothing if it does count, and an empty string if that needs no words. */
function objectionTo(button, time, point) {
  if (point?.isSecond && !button?.closest(".faces")) {
    return point.isOnSame ? "" : "That was the second half of a double tap, so nothing was done.";
  }
  const name = button?.matches("button") ? `“${button.textContent.trim()}”` : "That";
  if (time - changed.get(button) < TIME_TO_READ) {
    return `${name} changed just as you pressed it, so nothing was done. Press again if you still mean it.`;
  }
  const move = moved.get(button);
  if (point && move && time - move.at < TIME_TO_AIM && !holds(move.from, point)) {
    return `${name} came under the pointer just as you pressed, so nothing was done.`;
  }
}

function check(event) {
  const { triggeringEvent } = event.detail;
  if (!isCommand(event.detail) || checked.has(triggeringEvent)) return;
  if (triggeringEvent) checked.add(triggeringEvent);
  const point = performance.now() - tap?.at < DOUBLE_TAP ? tap : undefined;
  const objection = objectionTo(pressedBy(event.detail) ?? point?.control, event.timeStamp, point);
  if (point) point.commanded = true;
  if (objection === undefined) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (objection) showNotice(objection);
}

function noteTap({ clientX: x, clientY: y, timeStamp }) {
  const control = controlAt(x, y);
  const follows = tap && timeStamp - tap.at < DOUBLE_TAP && Math.hypot(x - tap.x, y - tap.y) < NEAR;
  // Two taps may finish a drawing, so the first must have done something for the second to be one too many.
  const isSecond = follows && (tap.commanded || (control !== tap.control && control?.matches("button, [data-door]")));
  tap = { x, y, control, isSecond, isOnSame: tap?.commanded, at: performance.now() };
}

/** A mouse's double click may be set to be slower than ours. */
function dropSecondClick(event) {
  const button = event.target.closest(COMMANDS);
  if (event.detail < 2 || !button || button.closest(".faces")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function noteTouch({ clientX: x, clientY: y }) {
  touch = { x, y, control: controlAt(x, y) };
}

/** A tap's click comes after its pointerup, and would land on whatever that had brought up. */
function dropStrayClick(event) {
  if (event.cancelable && touch && controlAt(touch.x, touch.y) !== touch.control) event.preventDefault();
}

document.addEventListener("htmx:confirm", check, true);
document.addEventListener("pointerdown", noteTouch, true);
document.addEventListener("pointerup", noteTap, true);
document.addEventListener("touchend", dropStrayClick, { passive: false });
document.addEventListener("click", dropSecondClick, true);
document.addEventListener(
  "keydown",
  () => {
    tap = undefined;
  },
  true,
);

document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (!isCommand(detail.requestConfig)) return;
  ownCommands++;
  detail.xhr.addEventListener("loadend", () => setTimeout(() => ownCommands--, OWN_ECHO));
});

document.addEventListener("htmx:beforeSwap", () => {
  isAnswering = true;
  queueMicrotask(() => {
    isAnswering = false;
  });
});

document.addEventListener("morphing", () => {
  if (isAnswering || ownCommands) return;
  const before = survey();
  queueMicrotask(() => noteChanges(before));
});

// What changed in a tab that nobody was looking at is new when they come back.
document.addEventListener("visibilitychange", () => {
  for (const button of document.querySelectorAll(COMMANDS)) {
    if (!document.hidden && changed.get(button) === Infinity) changed.set(button, performance.now());
  }
});
