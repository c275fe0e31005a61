// What the server has said is on the board. It comes as JSON in several regions, so that one change resends little.

import { boxOf } from "./shapes.js";

export const CELLS = 8; // to the inch, in a bitmap

const parts = new Map(); // by the name of the region: its text, and what was read from it

export const scenery = {
  ground: undefined, // the board's size and switches, and every drawing but walls
  floors: undefined, // a bitmap of the ground that is in rooms
  sight: undefined, // darkness, lights, and what the players see and have seen
  picture: undefined,
  drawings: [],
};

function read(text) {
  const part = JSON.parse(text);
  for (const drawing of part?.drawings ?? []) {
    drawing.box = boxOf(drawing.points);
    drawing.states ??= [];
  }
  return part ?? undefined;
}

/** Reads the regions again, and returns the names of the parts that have changed. */
export function readScenery() {
  const changed = new Set();
  for (const region of document.querySelectorAll("#scenery > *")) {
    const text = region.firstElementChild?.value ?? "null";
    if (parts.get(region.id)?.text === text) continue;
    const name = region.id.split("-")[2];
    parts.set(region.id, { text, part: read(text) });
    if (name !== "walls") scenery[name] = parts.get(region.id).part;
    changed.add(name);
  }
  if (changed.has("ground") || changed.has("walls")) {
    scenery.drawings = [...parts.values()].flatMap(({ part }) => part?.drawings ?? []);
  }
  return changed;
}

async function decode(bitmap) {
  const bytes = Uint8Array.from(atob(bitmap.png), (each) => each.charCodeAt(0));
  bitmap.image = await createImageBitmap(new Blob([bytes], { type: "image/png" }));
}

/** Gives each bitmap its `image`, which it needs before it is painted. */
export function decodeBitmaps() {
  return Promise.all([scenery.floors, scenery.sight?.explored].filter((each) => each && !each.image).map(decode));
}
