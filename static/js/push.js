// On the page of notices: subscribes this browser to push, and says how it stands.

import { showNotice } from "./notices.js";
import { localZoneIn } from "./zones.js";

const form = () => document.getElementById("add-device");
const zones = () => document.getElementById("id_time_zone");
const canPush = "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;
const isApplePhone = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1;

const bytesOf = (text) => Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));

async function fingerprintOf({ endpoint }) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(endpoint));
  return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function state() {
  if (!canPush) return isApplePhone ? "uninstalled" : "unable";
  const registration = await navigator.serviceWorker.getRegistration();
  const subscription = await registration?.pushManager.getSubscription();
  const row = subscription && document.querySelector(`[data-device="${await fingerprintOf(subscription)}"]`);
  if (row) row.hidden = false;
  if (Notification.permission === "denied") return "denied";
  return row ? "on" : "off";
}

async function showState() {
  const now = await state().catch(() => "unable");
  for (const part of document.querySelectorAll("[data-push]")) part.hidden = part.dataset.push !== now;
}

async function subscribe() {
  if ((await Notification.requestPermission()) !== "granted") return showState();
  await navigator.serviceWorker.register(form().dataset.worker);
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier one may have ended, be another account's, or be tied to another key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const options = { userVisibleOnly: true, applicationServerKey: bytesOf(form().dataset.key) };
  const { endpoint, keys } = (await pushManager.subscribe(options)).toJSON();
  const given = { endpoint, ...keys, time_zone: localZoneIn(zones())?.value ?? "" };
  for (const input of form().querySelectorAll("[data-given]")) input.value = given[input.name];
  form().requestSubmit();
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest("#subscribe")) return;
  subscribe().catch((error) => showNotice(`This browser could not turn push on: ${error.message}`));
});

if (zones()?.closest("[data-guess-zone]")) zones().value = localZoneIn(zones())?.value ?? "UTC";
if (form()) {
  showState();
  document.addEventListener("htmx:afterSettle", showState);
}
