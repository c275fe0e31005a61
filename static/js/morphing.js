// What a person has typed, opened or selected survives when the page around it is drawn again.

const edited = new WeakSet();

export const isEdited = (form) => edited.has(form);
export const markSent = (form) => edited.delete(form);

document.addEventListener("input", (event) => {
  if (event.target.form?.hasAttribute("hx-boost")) edited.add(event.target.form);
});

// Every control is reset to what the server sent, the focused one too, unless one of the cases below keeps it.
Idiomorph.defaults.callbacks.beforeNodeMorphed = (node, next) => {
  if (edited.has(node)) return false;
  return !(node.dataset?.shape && node.dataset.shape === next.dataset?.shape);
};

Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name, node) =>
  !(name === "open" && node.matches("details")) && !(name === "tabindex" && node === document.activeElement);
