// Each preview brings the editor's running totals, which belong beneath the fields that they are about.

function showNotes() {
  for (const source of document.querySelectorAll("#preview [data-note]")) {
    const field = document.getElementById(`id_${source.dataset.note}_field`);
    const note = field.querySelector(".field-note") ?? field.appendChild(document.createElement("div"));
    note.className = "field-note";
    note.role = "status";
    if (note.innerHTML !== source.innerHTML) note.replaceChildren(...source.cloneNode(true).childNodes);
    const closed = JSON.parse(source.dataset.closed);
    for (const box of field.querySelectorAll("[type=checkbox]")) {
      box.disabled = !box.checked && box.value in closed;
      box.closest("label").dataset.closed = box.disabled ? closed[box.value] : "";
    }
  }
}

showNotes();
document.addEventListener("htmx:afterSettle", showNotes);

// Going back, the browser fills the form in as it was left, but the preview is the blank form's.
addEventListener("pageshow", () => {
  const isReturn = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (isReturn && document.getElementById("card-form")) setTimeout(() => htmx.trigger("#preview", "redraw"));
});
