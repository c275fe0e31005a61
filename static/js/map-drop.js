// Sends a map file that is dropped on the page, or chosen with a control that has data-map-file.

import { showNotice } from "./notices.js";

const panel = () => document.getElementById("map-drop");
const hasFiles = (event) => Boolean(panel()) && event.dataTransfer.types.includes("Files");
let chosen; // the files, kept for a form that comes back with a question

/** Puts the file in the form, and returns whether it is small enough to send. */
function fill(form) {
  const input = form.querySelector("input[type=file]");
  const [file] = chosen.files;
  input.files = chosen.files;
  for (const name of form.querySelectorAll("[data-file-name]")) name.textContent = file.name;
  if (file.size <= input.dataset.megabytes * 2 ** 20) return true;
  showNotice(`That file is larger than ${input.dataset.megabytes} MB. Nothing was changed.`);
  form.remove();
  return false;
}

async function offer(files) {
  if (files.length !== 1) return showNotice("Drop one map at a time.");
  chosen = new DataTransfer();
  chosen.items.add(files[0]);
  await htmx.ajax("GET", panel().dataset.url, {
    source: "#map-file",
    target: "#map-file",
    swap: "innerHTML settle:0ms",
  });
  const form = panel().querySelector("form");
  if (!form || !fill(form)) return;
  const answer = form.querySelector("[name=drawings]");
  if (answer) answer.focus();
  else form.requestSubmit();
}

document.addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  panel().classList.add("inviting");
});

document.addEventListener("dragleave", ({ relatedTarget }) => {
  if (!relatedTarget) panel()?.classList.remove("inviting");
});

document.addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  panel().classList.remove("inviting");
  offer(event.dataTransfer.files);
});

// A field that also takes plain pictures, with their width, hands over only a file that is not one.
document.addEventListener("change", ({ target }) => {
  const [file] = target.matches("[data-map-file]") ? target.files : [];
  if (!file || (target.form && !/vtt$/i.test(file.name))) return;
  offer([file]);
  target.value = "";
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("#map-file [data-dismiss]")) target.form.remove();
});

document.addEventListener("htmx:load", ({ target }) => {
  if (target.matches("#map-file form:has(.problem)")) fill(target);
});

// An upload that was stopped or lost leaves nothing to answer.
document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target.matches("#map-file form") && ![200, 422].includes(detail.xhr.status)) target.remove();
});
