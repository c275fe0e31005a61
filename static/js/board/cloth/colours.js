// The board's colours. They are kept in the style sheet, where they follow the theme and the hour.

const NAMES =
  `felt turf floor map-ink paving scrub shallows deep marsh water-ink undergrowth leaves earth wall wall-edge
  timber iron glass drape secret guide in-view never-seen never-seen-stripes
  veil-edge revealed-edge darkness-edge daylight-edge`.split(/\s+/);

/** Returns them by name, as they are on an element. */
export function coloursOf(element) {
  const style = getComputedStyle(element);
  return Object.fromEntries(NAMES.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
}
