// The choice of who hears the chat. It stays until it is changed, so the box always says what it is.

import { dropDown } from "./drops.js";

const menu = document.getElementById("whisper");
const chat = menu.closest("form");
const { text } = chat.elements;
const usualHint = text.placeholder;
const chosen = () => [...menu.querySelectorAll("[name=to]:checked")];

function showChoice() {
  const names = new Intl.ListFormat("en-GB").format(chosen().map((input) => input.dataset.name));
  menu.querySelector("summary span").textContent = names ? `Whispering to ${names}` : "To everyone";
  text.placeholder = names ? "Whisper, or /roll 2d6" : usualHint;
  chat.classList.toggle("whispering", Boolean(names));
}

dropDown(menu);
for (const name of ["change", "htmx:afterSettle"]) menu.addEventListener(name, showChoice);
text.addEventListener("focus", () => menu.removeAttribute("open"));
document.getElementById("whisper-off").addEventListener("click", () => {
  for (const input of chosen()) input.checked = false;
  showChoice();
  text.focus();
});
