// Typing real dice: which of the waiting throws is in hand, and taking the typist from one die to the next.

const table = document.getElementById("table");
const ownDice = table.querySelector(".real-dice");
const REMEMBERED = `morval-real-dice ${location.pathname}`;
let inHand = "";
let wantsDie = false;

function markInHand() {
  const throws = [...table.querySelectorAll(".unfinished")];
  const typeable = throws.filter((each) => each.elements.face);
  const held = typeable.find((each) => each.id === inHand) ?? typeable[0] ?? throws[0];
  for (const each of throws) each.classList.toggle("in-hand", each === held);
  return held;
}

table.addEventListener("focusin", ({ target }) => {
  if (target.name !== "face") return;
  inHand = target.form.id;
  markInHand();
});

table.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const settles = ownDice?.checked && button?.matches("#end-move, .strip [type=submit], #settle-all");
  if (settles || button?.closest("#use-my-dice, #deed-dice, .unfinished")) wantsDie = true;
});

table.addEventListener("live:after", () => {
  const input = markInHand()?.elements.face;
  if (wantsDie && input && matchMedia("(pointer: fine)").matches) input.focus();
  if (input) wantsDie = false;
});

if (ownDice) {
  ownDice.checked = Boolean(sessionStorage.getItem(REMEMBERED));
  ownDice.addEventListener("change", () => sessionStorage.setItem(REMEMBERED, ownDice.checked ? "yes" : ""));
}
markInHand();
