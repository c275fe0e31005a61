// Cuts an update down to what has changed. Parsing and morphing a hundred tokens or rows is most of its cost.
//
// A template marks a repeated element as a part: it stands between <!--part--> and <!--/part-->, with an id and then a
// data-shape that is a digest of all that it shows.

const REGION = /(?=<div id="live-[\w-]+" hx-swap-oob)/;
const PART = /<!--part-->\s*<(\w+) [^>]*?\bid="([^"]+)"[^>]*? data-shape="([^"]+)".*?<!--\/part-->/gs;

const frames = new Map(); // each region as it last came, with only the ids of its parts

const isKnown = (id, shape) => document.getElementById(id)?.dataset.shape === shape;

/** A part that finds its own place in the page. */
function alone([part, tag]) {
  const marked = part.replace(`<${tag} `, `<${tag} hx-swap-oob="morph" `);
  return tag === "g" ? `<svg>${marked}</svg>` : marked;
}

/** If nothing but parts has changed, only those are needed. Otherwise the known ones are emptied, and so passed over. */
function trimmed(name, html) {
  const [before, frame] = [frames.get(name), html.replace(PART, "<$2>")];
  frames.set(name, frame);
  if (frame === before && frame !== html) {
    const changed = [...html.matchAll(PART)].filter(([, , id, shape]) => !isKnown(id, shape));
    return changed.map(alone).join("");
  }
  return html.replace(PART, (part, tag, id, shape) =>
    isKnown(id, shape) ? `<${tag} id="${id}" data-shape="${shape}"></${tag}>` : part,
  );
}

/** Returns the HTML to swap in, and the names of the regions that it changes. */
export function readUpdate(data) {
  const pieces = data.split(REGION).map((html) => ({ html, name: html.match(/^<div id="live-([\w-]+)"/)?.[1] }));
  return {
    html: pieces.map(({ name, html }) => (name ? trimmed(name, html) : html)).join(""),
    regions: pieces.map(({ name }) => name).filter(Boolean),
  };
}
