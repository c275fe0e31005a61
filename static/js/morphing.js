// What a person has typed, opened or selected survives when the page around it is drawn again.

const edited = new WeakSet();
let isMorphing = false;

export const markSent = (form) => edited.delete(form);

document.addEventListener("input", (event) => {
  if (event.target.form?.hasAttribute("hx-boost")) edited.add(event.target.form);
});

/** Says "morphing" once, before anything in the page has changed. */
export function announceMorphing() {
  if (isMorphing) return;
  isMorphing = true;
  queueMicrotask(() => (isMorphing = false));
  document.dispatchEvent(new Event("morphing"));
}

// Every control is reset to what the server sent, the focused one too, unless one of the cases below keeps it.
Idiomorph.defaults.callbacks.beforeNodeMorphed = (node, next) => {
  announceMorphing();
  if (edited.has(node)) return false;
  return !(node.dataset?.shape && node.dataset.shape === next.dataset?.shape);
};

Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name, node) =>
  !(name === "open" && node.matches("details")) && !(name === "tabindex" && node === document.activeElement);
