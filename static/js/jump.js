// The box that jumps to anything. Focus stays in its field while the arrow keys move through what the server offers.

const dialog = document.getElementById("jump");
const list = document.getElementById("places");
const field = dialog?.querySelector("input");
const status = dialog?.querySelector("[role=status]");
const options = () => [...list.children];
const current = () => list.querySelector("[aria-selected=true]");
let asking = Promise.resolve();
let wanted; // the text that the list is about to answer, while it is behind the field

function select(option) {
  for (const each of options()) each.ariaSelected = each === option;
  if (option) field.setAttribute("aria-activedescendant", option.id);
  else field.removeAttribute("aria-activedescendant");
  field.ariaExpanded = Boolean(option);
  option?.scrollIntoView({ block: "nearest" });
}

async function fetchPlaces(text) {
  try {
    const answer = await fetch(`${dialog.dataset.places}?${new URLSearchParams({ q: text })}`, { headers: { "HX-Request": "true" } });
    return answer.ok ? await answer.text() : "";
  } catch {
    return "";
  }
}

/** One request at a time, and then another if more was typed meanwhile. */
async function catchUp() {
  let html;
  while (wanted !== field.value) html = await fetchPlaces((wanted = field.value));
  wanted = undefined;
  list.innerHTML = html;
  select(options()[0]);
  const found = list.querySelectorAll("small").length;
  status.textContent = html ? `${found || "No"} ${found === 1 ? "place" : "places"}` : "The server did not answer. Enter tries a full search.";
}

function ask() {
  if (wanted === undefined) asking = catchUp();
}

dialog?.addEventListener("opening", () => {
  field.value = "";
  list.replaceChildren();
  select();
  ask();
});

field?.addEventListener("input", ask);

field?.addEventListener("keydown", (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by || event.isComposing) return;
  event.preventDefault();
  select(options().at((options().indexOf(current()) + by) % options().length));
});

dialog?.addEventListener("submit", async (event) => {
  event.preventDefault();
  await asking; // Enter can come sooner than the answer to what was typed
  if (!dialog.open) return;
  if (current()) current().click();
  else event.target.submit();
});

// Closed on leaving too, or it would still be open after Back.
dialog?.addEventListener("click", ({ target }) => {
  if (target === dialog || target.closest("a")) dialog.close();
});
