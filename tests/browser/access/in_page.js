// The checks that run inside the page.

const TARGET = 24; // pixels
const SEVERAL_SCREENS = 45; // of controls

const sortOf = (each) => `${each.tagName}.${each.classList}`;
const hasText = (each) =>
  each.matches("input, select, textarea") || [...each.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());

/** Of a list's rows that are built alike, all but the first two. Most of axe's time would go on them. */
function repeats() {
  const seen = new Map();
  return [...document.querySelectorAll("li, tr, .entry, .card-slot, .field, .chip")].filter((row) => {
    if (!row.checkVisibility()) return false;
    const build = [sortOf(row.parentElement), ...new Set([row, ...row.querySelectorAll("*")].map(sortOf))].join();
    return seen.set(build, (seen.get(build) ?? 0) + 1).get(build) > 2;
  });
}

/** Returns a function that tells all that decides how well an element's text stands out. */
function looks() {
  const grounds = new Map([[null, matchMedia("(prefers-color-scheme: dark)").matches]]);
  const groundOf = (element) => {
    if (!grounds.has(element)) {
      const { backgroundColor, backgroundImage, opacity, position } = getComputedStyle(element);
      const own = [backgroundColor, backgroundImage, opacity, position].join();
      grounds.set(element, groundOf(element.parentElement) + (own === "rgba(0, 0, 0, 0),none,1,static" ? "" : own));
    }
    return grounds.get(element);
  };
  return (element) => {
    const { color, fontSize, fontWeight, textShadow } = getComputedStyle(element);
    return [sortOf(element), color, fontSize, fontWeight, textShadow, groundOf(element)].join();
  };
}

/** Contrast takes longer than all the other rules, so a look that has `passed` (one to a line) is not measured again. */
async function violations({ rules, passed }) {
  const exclude = document.querySelector("dialog[open]") ? [] : repeats();
  const [lookOf, known, passing] = [looks(), new Set(passed.split("\n")), new Set()];
  const written = [...document.body.querySelectorAll("*")].filter((each) => hasText(each) && each.checkVisibility());
  const lookAt = new Map(written.map((each) => [each, lookOf(each)]));
  const fresh = written.filter((each) => !known.has(lookAt.get(each)));
  for (const each of fresh) each.toggleAttribute("data-new-look", true);
  axe.configure({ rules: [{ id: "color-contrast", selector: "[data-new-look]" }] });
  const reporter = (results, ...rest) => {
    for (const { node } of results.find(({ id }) => id === "color-contrast").passes) passing.add(`${lookAt.get(node.element)}\n`);
    axe.getReporter("v1")(results, ...rest);
  };
  const options = { runOnly: rules, reporter, resultTypes: ["violations"], selectors: false, elementRef: true, preload: false };
  const found = await axe.run({ exclude }, options);
  for (const each of fresh) each.removeAttribute("data-new-look");
  // axe measures a target by what an open menu or a sticky bar leaves of it just now. Whole, it is large enough.
  const isOnlyCovered = ({ element, any }) => {
    const { width, height } = element.getBoundingClientRect();
    return Math.min(width, height) >= TARGET && any.some(({ data }) => data?.messageKey === "partiallyObscured");
  };
  const faults = found.violations.flatMap(({ id, nodes }) =>
    nodes.filter((node) => !isOnlyCovered(node)).map((node) => [id, `${node.html.replaceAll(' data-new-look=""', "")} ${node.failureSummary}`]),
  );
  return [faults, [...passing].join("")];
}

function inSight(element) {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  return [...(element.querySelector(":scope.token .base") ?? element).getClientRects()].some((box) => {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    return [[0.5, 0.5], [0.1, 0.1], [0.9, 0.9], [0.1, 0.9], [0.9, 0.1]].some(([across, down]) =>
      element.contains(document.elementFromPoint(left + (right - left) * across, top + (bottom - top) * down)),
    );
  });
}

function focusShows() {
  const focused = document.activeElement;
  const isMarked = getComputedStyle(focused).outlineStyle !== "none" || focused.matches(".token"); // which has a halo
  return focused.matches(":focus-visible") && isMarked && inSight(focused);
}

/** One control of each kind and, where a bar sticks to an edge, enough of them to scroll down and up again. */
async function stopsOutOfSight() {
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  const within = document.querySelector("dialog[open]") ?? document.body;
  const all = [...within.querySelectorAll("*")];
  const stops = all.filter((each) => each.tabIndex >= 0 && each.checkVisibility());
  const kinds = new Map(stops.map((each) => [[each.tagName, each.type, each.classList, each.parentElement.classList].join(), each]));
  const bar = all.find((each) => getComputedStyle(each).position === "sticky");
  const run = bar ? stops.filter((each) => (bar.parentElement.closest("section, main") ?? within).contains(each)).slice(0, SEVERAL_SCREENS) : [];
  const isLost = (stop) => {
    stop.focus({ focusVisible: true });
    return stop === document.activeElement && !inSight(stop);
  };
  // Focusing is slow, and scrolls only to what is not in sight already.
  const lost = [...[...kinds.values()].filter(isLost), ...[...run, ...run.toReversed()].filter((stop) => !inSight(stop) && isLost(stop))];
  return [...new Set(lost)].map((stop) => stop.outerHTML.slice(0, 200));
}
