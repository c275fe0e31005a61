// Keeps a page's one stream open, and hands what arrives to htmx.

import { announceMorphing } from "./morphing.js";
import { signInLink } from "./notices.js";
import { readUpdate } from "./regions.js";

const SILENCE = 40_000; // the server speaks at least every 15 seconds
const MAX_RETRY_MS = 5000;

const page = document.querySelector("[data-stream]");
const banner = document.getElementById("connection");
const staticUrl = document.querySelector("meta[name=static-url]").content; // which an upgrade changes
const tabs = new BroadcastChannel("morval-hidden-tab");
let cursor = page?.dataset.cursor ?? "";
let source;
let panel;
let timer;
let wait = 250;
let heardAt = 0;
let listensHidden = false;

function say(...parts) {
  banner.replaceChildren(...parts);
  banner.hidden = !parts.length;
}

function close() {
  clearTimeout(timer);
  source?.close();
  page.removeAttribute("data-connected");
}

// A phone that slept may hold a stream that is dead.
const isRecent = () => source?.readyState === EventSource.OPEN && Date.now() - heardAt < SILENCE / 2;

function heard() {
  heardAt = Date.now();
  clearTimeout(timer);
  timer = setTimeout(lost, SILENCE);
}

/** The result is painted before the panel that follows it is drawn. Only the newest panel matters. */
function passOnPanel(drawn) {
  panel = drawn;
  const pass = () => panel === drawn && htmx.trigger(page, "live:panel", drawn);
  if (document.hidden || !drawn.html) pass();
  else requestAnimationFrame(() => setTimeout(pass));
}

function connect() {
  close();
  if (document.hidden && !listensHidden) return;
  source = new EventSource(`${page.dataset.stream}&${new URLSearchParams({ static: staticUrl, after: cursor })}`);
  heard();
  source.onopen = () => {
    wait = 250;
    say();
  };
  source.onmessage = (event) => {
    heard();
    cursor = event.lastEventId || cursor;
    htmx.trigger(page, "live:before");
    announceMorphing(); // while the page is still laid out, and so cheap to measure
    const { html, regions } = readUpdate(event.data);
    htmx.swap(page, html, { swapStyle: "none" }, { contextElement: page });
    htmx.trigger(page, "live:after", { regions });
    page.setAttribute("data-connected", "");
  };
  source.addEventListener("panel", (event) => passOnPanel(JSON.parse(event.data)));
  source.addEventListener("options", (event) => htmx.trigger(page, "live:options", JSON.parse(event.data)));
  source.addEventListener("signal", (event) => htmx.trigger(page, "live:signal", JSON.parse(event.data)));
  source.addEventListener("heartbeat", heard);
  source.onerror = lost;
}

async function lost() {
  close();
  if (banner.hidden) say("The connection is lost. Trying again…");
  wait = Math.min(wait * 2, MAX_RETRY_MS);
  timer = setTimeout(connect, wait);
  // An EventSource does not say why it failed.
  const answer = await fetch(page.dataset.stream, { method: "HEAD", headers: { "HX-Request": "true" } }).catch(() => null);
  if (source?.readyState !== EventSource.CLOSED) return;
  if (answer?.status === 401) say("You are signed out. ", signInLink(), " and this page will catch up.");
  else if (answer?.status === 404) await moveOn();
  else say("The connection is lost. Trying again…");
}

// A page can name another to take its place, as a table does for when its start is undone.
async function moveOn() {
  const next = page.dataset.whenClosed;
  const answer = next && (await fetch(next).catch(() => null));
  if (answer?.ok) location.replace(next);
  else say("This page is no longer open to you.");
}

// Browsers allow six connections to a server, so tabs that nobody is looking at give theirs up. Only the table that
// was left last goes on listening, to say in its title when its person is wanted.
function visibilityChanged() {
  listensHidden = document.hidden && page.hasAttribute("data-listens-hidden");
  if (listensHidden) tabs.postMessage("listening");
  else if (document.hidden) close();
  if (!document.hidden && !isRecent()) connect();
}

if (page) {
  document.addEventListener("visibilitychange", visibilityChanged);
  tabs.onmessage = () => {
    listensHidden = false;
    if (document.hidden) close();
  };
  addEventListener("online", connect);
  addEventListener("offline", lost);
  addEventListener("beforeunload", () => {
    close();
    timer = setTimeout(connect, 2000); // in case the page stays
  });
  // Other modules must be listening before the first event, but a large map need not have arrived.
  document.addEventListener("DOMContentLoaded", connect);
}
