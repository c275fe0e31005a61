// How every htmx request is sent, and what becomes of its answer.

import { markSent } from "./morphing.js";
import { hideNotice, showNotice, signInLink } from "./notices.js";
import { isQuiet } from "./request-kinds.js";

const dialog = document.getElementById("dialog");
const cookieName = document.querySelector("meta[name=csrf-cookie]").content;

const FAILURES = {
  403: "This page is too old to be trusted, so nothing was done. Copy anything that you typed, and reload it.",
  404: "That is no longer there, so nothing was done.",
};

export const NO_ANSWER = "The server did not answer. What you typed is still here, and trying again will not do it twice.";

const isLive = () => document.querySelector("[data-stream]:not([data-redraws])");

/** Shows what a command has done, on a page whose stream will not. */
export function redrawPage() {
  if (!isLive()) htmx.ajax("GET", location.href, { target: "#main", select: "#main", swap: "morph" }).catch(() => {});
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const { elt, parameters } = detail;
  if (!isQuiet(elt)) hideNotice();
  if (detail.verb !== "post") return;
  // Signing in again in another tab changes the token, so the cookie is the one to believe.
  const token = document.cookie.split("; ").find((each) => each.startsWith(`${cookieName}=`))?.split("=")[1];
  if (token) parameters.csrfmiddlewaretoken = token;
  if (isQuiet(elt)) delete parameters.do;
});

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr, elt } = event.detail;
  const redirect = xhr.getResponseHeader("HX-Redirect");
  if (xhr.status < 300) {
    markSent(elt);
    if (elt.closest("dialog") && !isQuiet(elt) && !elt.closest("[data-keeps-dialog]")) dialog.close();
  }
  // data-reloads marks a page that may come back with other scripts, which drawing it again would not load.
  const isSamePage = redirect === location.pathname + location.search && !document.querySelector("[data-reloads]");
  if (!isLive() && (xhr.status === 204 || isSamePage)) {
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
  error?.closest(".field")?.querySelector(":is(input, select, textarea):enabled")?.focus();
  error?.scrollIntoView({ block: "nearest" }); // last, since a long list of choices can lie between the two
});

for (const name of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, ({ detail }) => {
    if (!isQuiet(detail.elt) && detail.requestConfig.verb === "get") showNotice(NO_ANSWER);
  });
}
