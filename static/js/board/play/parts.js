// What the modules that play on the board share: its tokens, asking the server, and making SVG.

import { byId, pair } from "../marks.js";

export const board = byId("board");
export const tokens = () => [...(byId("tokens")?.children ?? [])];
export const tokenOf = (id) => byId(`token-${id}`);
export const radiusOf = (token) => Number(token.dataset.radius);
export const pointOf = ([x, y]) => ({ x, y });
export const pathThrough = (points) => (points.length > 1 ? `M${points.map(pointOf).map(pair).join("L")}` : "");

/** Tells the page around the board, and the other modules. */
export const announce = (name, detail) =>
  board.dispatchEvent(new CustomEvent(`board:${name}`, { detail, bubbles: true }));

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function html(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Returns the JSON that the server answers with, or nothing if it refuses or cannot be reached. */
export async function ask(url, values) {
  const answer = await fetch(`${url}?${new URLSearchParams(values)}&${board.dataset.query}`).catch(() => null);
  return answer?.ok ? answer.json().catch(() => undefined) : undefined;
}
