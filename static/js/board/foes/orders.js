// Giving orders on the board: tokens say who gets them, and then a place, a path or a figure is picked.

import { byId, pair, trace } from "../marks.js";
import { board, tokens } from "../play/parts.js";
import { movers } from "../play/selected.js";
import { onBoard, stage } from "../view.js";
import { addSheet, sheet } from "./sheet.js";

const form = () => byId("orders");
const picks = () => form()?.dataset.picks;
const chosen = () => form()?.dataset.figures?.split(",").filter(Boolean) ?? [];
let corners = [];

const open = (who) => htmx.ajax("GET", sheet.dataset.ordersUrl, { target: sheet, values: { who: String(who) } });

function markChosen() {
  const ids = chosen();
  for (const token of tokens()) token.classList.toggle("briefed", ids.includes(token.dataset.id));
}

function pickPlace(point) {
  const isLast = picks() === "place" || (corners.length && pair(corners.at(-1)) === pair(point));
  if (picks() === "place" || !isLast) corners.push(point);
  form().elements.places.value = corners.map(pair).join(",");
  trace("tape", corners.length === 1 ? [point, point] : corners);
  if (isLast) byId("orders-give").click();
}

function tap(target, point) {
  const id = target.closest(".token")?.dataset.id;
  if (picks() === "figure" && id) {
    form().elements.whom.value = id;
    byId("orders-give").click();
  } else if (["place", "path"].includes(picks())) {
    pickPlace(onBoard(point));
  } else if (id) {
    open(chosen().includes(id) ? chosen().filter((each) => each !== id) : [...chosen(), id]);
  }
}

addSheet("orders", {
  tap,
  get usesCursor() {
    return ["place", "path"].includes(picks());
  },
  hover: (point) => picks() === "path" && corners.length && trace("tape", [...corners, point]),
  drawn() {
    corners = [];
    trace("tape", []);
    markChosen();
    if (this.usesCursor) stage.focus({ preventScroll: true });
    else
      form()
        .querySelector(picks() ? "[name=whom]" : "#orders-who")
        .focus({ preventScroll: true });
  },
  closed: markChosen,
});

byId("give-orders")?.addEventListener("click", () => open(movers().map((token) => token.dataset.id)));
document.addEventListener("live:after", () => form() && markChosen());

// Enter in the squad's name would press the first duty.
board.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("#orders-manner input")) return;
  event.preventDefault();
  byId("orders-save").click();
});

const asked = new URLSearchParams(location.search).get("orders");
if (asked) document.addEventListener("DOMContentLoaded", () => open(asked));
