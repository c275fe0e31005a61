// The region's page: choosing a destination on the map, and zooming. The server works out every route.

import { redrawPage } from "../requests.js";
import "./drawing.js";

const ZOOMS = [1, 1.5, 2.25, 3.5];
let zoom = 0;

/** Puts the planner's answers in the address, so that the page keeps them whenever it is drawn again. */
function plan(form) {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
  redrawPage();
}

function zoomBy(steps) {
  const [view, root] = [document.getElementById("map-window"), document.documentElement];
  const middle = [
    (view.scrollLeft + view.clientWidth / 2) / view.scrollWidth,
    (view.scrollTop + view.clientHeight / 2) / view.scrollHeight,
  ];
  zoom = Math.min(Math.max(zoom + steps, 0), ZOOMS.length - 1);
  root.style.setProperty("--map-zoom", ZOOMS[zoom]);
  root.toggleAttribute("data-zoomed", zoom > 0);
  view.scrollTo(
    middle[0] * view.scrollWidth - view.clientWidth / 2,
    middle[1] * view.scrollHeight - view.clientHeight / 2,
  );
}

document.addEventListener("change", ({ target }) => {
  if (target.form?.id === "journey") plan(target.form);
});

document.addEventListener("click", (event) => {
  const steps = event.target.closest("[data-zoom]")?.dataset.zoom;
  if (steps) zoomBy(Number(steps));
  const [mark, form] = [event.target.closest("[data-place]"), document.getElementById("journey")];
  if (!mark || !form) return;
  event.preventDefault();
  form.elements.to.value = mark.dataset.place;
  plan(form);
  document.getElementById("planner").scrollIntoView({ block: "nearest" });
});
