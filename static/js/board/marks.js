// What is drawn over the board while someone drags, measures or sketches. No live update touches it.

export const byId = (id) => document.getElementById(id);
export const pair = ({ x, y }) => `${Number(x.toFixed(2))} ${Number(y.toFixed(2))}`;
export const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
export const boxAround = (one, other) => [one, { x: other.x, y: one.y }, other, { x: one.x, y: other.y }];

export function trace(name, points, closed = false) {
  byId(`board-${name}`).setAttribute("d", points.length ? `M${points.map(pair).join("L")}${closed ? "Z" : ""}` : "");
}

export function cursor(at) {
  byId("board-cursor").setAttribute("d", at ? `M${pair(at)}m-.5 0h1m-.5-.5v1` : "");
}

export function read(text, note = "", tone = "") {
  const parts = [text && Object.assign(document.createElement("b"), { textContent: text }), note];
  byId("board-reading").replaceChildren(...parts.filter(Boolean));
  byId("board").dataset.tone = tone;
}

export function clear() {
  trace("tape", []);
  trace("sketch", []);
  read("");
  byId("board-offer").replaceChildren();
  byId("board-corners").hidden = true;
}

/** Two commands with one `name` are tries at the same thing. */
export function post(url, values, name = JSON.stringify([url, values])) {
  // Requests from one element would queue behind each other, and all but the last be dropped.
  const source = byId("board").appendChild(Object.assign(document.createElement("span"), { hidden: true }));
  source.dataset.command = name;
  return htmx
    .ajax("POST", url, { source, target: "#board-offer", values })
    .catch(() => {})
    .finally(() => source.remove());
}
