// Stepping and scrubbing. The server draws each step, and a step that is overtaken while it loads is skipped.

import { showNotice } from "./notices.js";

const PAUSE = 1400;
const page = document.getElementById("replay");
const scrub = document.getElementById("scrub");
const play = document.getElementById("replay-play");
const then = document.getElementById("then"); // a playback begins by itself, and leads here when it has run its course
let shown = scrub.value;
let loading = false;
let timer;

async function catchUp() {
  if (loading || shown === scrub.value) return;
  loading = true;
  const step = scrub.value;
  const url = `${page.dataset.url}&step=${step}`;
  const answer = await fetch(url, { redirect: "error" }).catch(() => null);
  const html = answer?.ok && (await answer.text().catch(() => null));
  loading = false;
  if (!html) {
    setPlaying(false);
    scrub.value = shown;
    return showNotice("That step could not be loaded. Try again, or reload the page.");
  }
  if (Number(step) === Number(shown) + 1) htmx.trigger(page, "live:before"); // only the next step is played out
  const next = new DOMParser().parseFromString(html, "text/html");
  for (const { id } of page.querySelectorAll("#stage [id^=live-], #replay-step, #replay-clock")) {
    Idiomorph.morph(document.getElementById(id), next.getElementById(id).outerHTML);
  }
  htmx.trigger(page, "live:after");
  history.replaceState(null, "", url);
  shown = step;
  if (then && timer) setPlaying(true); // each step gets its whole pause, however long it took to load
  return catchUp();
}

function stepBy(steps) {
  scrub.valueAsNumber += steps;
  if (scrub.value === scrub.max && !then) setPlaying(false);
  catchUp();
}

function playOn() {
  if (document.hidden || (then && loading)) return;
  if (then && shown === scrub.max) location.replace(then.href);
  else stepBy(1);
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(playOn, PAUSE) : undefined;
  play.textContent = playing ? "Pause" : "Play";
}

scrub.addEventListener("input", () => {
  setPlaying(false);
  catchUp();
});
page.addEventListener("click", ({ target }) => {
  if (target.dataset.by) {
    setPlaying(false);
    stepBy(Number(target.dataset.by));
  } else if (target === play) {
    setPlaying(!timer);
    if (timer) stepBy(scrub.value === scrub.max ? 1 - scrub.max : 1);
  }
});
if (then && scrub.value === "1") setPlaying(true);
