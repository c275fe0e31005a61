// How every htmx request is sent, and what becomes of its answer.

import { isEdited, markSent } from "./morphing.js";
import { hideNotice, showNotice, signInLink } from "./notices.js";

const dialog = document.getElementById("dialog");
const cookieName = document.querySelector("meta[name=csrf-cookie]").content;
// A control keeps its key until the server answers, so that trying again after a lost answer counts once.
const keys = new WeakMap();

const FAILURES = {
  403: "This page is too old to be trusted, so nothing was done. Copy anything that you typed, and reload it.",
  404: "That is no longer there, so nothing was done.",
};

const isQuiet = (element) => element.hasAttribute("data-quiet");
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function redrawPage() {
  return htmx.ajax("GET", location.href, { target: "#main", select: "#main", swap: "morph" });
}

// The second click of a double click would land on whatever the first one brought up.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.matches("[type=submit], [hx-post]") && !button.closest(".faces")) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}, true);

document.addEventListener("htmx:confirm", (event) => {
  const unsaved = document.getElementById(event.detail.elt.dataset.saves);
  if (unsaved && isEdited(unsaved)) {
    event.preventDefault();
    showNotice("Save your notes first.");
  }
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const { elt, parameters } = detail;
  if (!isQuiet(elt)) hideNotice();
  if (detail.verb !== "post") return;
  // Signing in again in another tab changes the token, so the cookie is the one to believe.
  const token = document.cookie.split("; ").find((each) => each.startsWith(`${cookieName}=`))?.split("=")[1];
  if (token) parameters.csrfmiddlewaretoken = token;
  if (isQuiet(elt)) delete parameters.do;
  if (!parameters.key) {
    if (!keys.has(elt)) keys.set(elt, newKey());
    parameters.key = keys.get(elt);
  }
});

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr, elt } = event.detail;
  if (xhr.status < 500) keys.delete(elt);
  const redirect = xhr.getResponseHeader("HX-Redirect");
  const isLive = document.querySelector("[data-stream]:not([data-redraws])");
  if (xhr.status < 300) {
    markSent(elt);
    if (elt.closest("dialog")) dialog.close();
  }
  if (!isLive && (xhr.status === 204 || redirect === location.pathname + location.search)) {
    event.preventDefault();
    redrawPage();
  }
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { xhr, requestConfig } = detail;
  const isText = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  if (xhr.status === 204) return;
  detail.isError = false;
  detail.shouldSwap = xhr.status < 300 || ([409, 422].includes(xhr.status) && !isText);
  if (detail.shouldSwap && detail.boosted) {
    markSent(requestConfig.elt);
    Object.assign(detail, { target: document.getElementById("main"), selectOverride: "#main", swapOverride: "morph" });
  } else if (!detail.shouldSwap && !isQuiet(requestConfig.elt)) {
    if (xhr.status === 401) {
      showNotice("You are signed out, so nothing was done. What you typed is still here. ", signInLink(), ", then try once more.");
    } else {
      showNotice(isText ? xhr.responseText : FAILURES[xhr.status] ?? "The server could not do that. What you typed is still here.");
    }
  }
});

document.addEventListener("htmx:afterSettle", ({ detail }) => {
  if (detail.target === dialog && !dialog.open) dialog.showModal();
  if (detail.xhr?.status !== 422 || isQuiet(detail.requestConfig.elt)) return;
  const error = document.getElementById(detail.target.id)?.querySelector(".error");
  error?.closest("details")?.setAttribute("open", "");
  error?.scrollIntoView({ block: "nearest" });
  error?.closest(".field")?.querySelector("input, select, textarea")?.focus();
});

for (const name of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, ({ detail }) => {
    if (isQuiet(detail.elt)) return;
    showNotice("The server did not answer. What you typed is still here, and trying again will not do it twice.");
  });
}
