// The board's colours. They are kept in the style sheet, where they follow the theme and the hour.

/** Returns a function that gives the value of `--name` on an element. */
export function coloursOf(element) {
  const style = getComputedStyle(element);
  const found = {};
  return (name) => {
    found[name] ??= style.getPropertyValue(`--${name}`).trim();
    return found[name];
  };
}
