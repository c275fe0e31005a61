// What the server has said is on the board. It comes as JSON in several regions, so that one change resends little.

import { boxOf } from "./shapes.js";

export const CELLS = 8; // to the inch, in a bitmap

function parse(text) {
  const part = JSON.parse(text);
  for (const drawing of part?.drawings ?? []) {
    drawing.box = boxOf(drawing.points);
    drawing.states ??= [];
  }
  return part;
}

/** The regions' texts, which are parsed when they are first needed. */
export class Scenery {
  #regions = new Map();
  #drawings;

  /** Takes new texts by their regions' names, and returns which parts have changed. The walls are one part. */
  take(texts) {
    for (const [name, text] of Object.entries(texts)) this.#regions.set(name, { text });
    const changed = new Set(Object.keys(texts).map((name) => name.split("-")[0]));
    if (changed.has("ground") || changed.has("walls")) this.#drawings = undefined;
    return changed;
  }

  has(name, text) {
    return this.#regions.get(name)?.text === text;
  }

  part(name) {
    const region = this.#regions.get(name) ?? { text: "null" };
    region.part ??= parse(region.text);
    return region.part;
  }

  get drawings() {
    const names = [...this.#regions.keys()].filter((name) => name === "ground" || name.startsWith("walls"));
    this.#drawings ??= names.flatMap((name) => this.part(name)?.drawings ?? []);
    return this.#drawings;
  }

  parts() {
    const [sight, fixedLights] = [this.part("sight"), this.part("sight-fixed") ?? []];
    return {
      ground: this.part("ground"), // the board's size and switches, and every drawing but walls
      floors: this.part("floors"), // a bitmap of the ground that is in rooms
      sight: sight && { ...sight, lights: [...fixedLights, ...sight.lights] }, // darkness, lights, and what the players see and have seen
      picture: this.part("picture"),
      drawings: this.drawings,
    };
  }
}

async function decode(bitmap) {
  const bytes = Uint8Array.from(atob(bitmap.png), (each) => each.charCodeAt(0));
  bitmap.image = await createImageBitmap(new Blob([bytes], { type: "image/png" }));
}

/** Gives each bitmap its `image`, which it needs before it is painted. */
export function decodeBitmaps({ floors, sight }) {
  return Promise.all([floors, sight?.explored].filter((each) => each && !each.image).map(decode));
}
