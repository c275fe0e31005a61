// What a tap on a token means: an answer to the open form, a deed to propose, or a figure to select.

import { focusBar } from "../board/play/proposal-bar.js";
import { proposedTarget, proposeOn, withdraw } from "../board/play/proposals.js";
import { showNotice } from "../notices.js";
import { whenOffered } from "../panel.js";
import { addsTo, selection, toggle } from "../selection.js";
import { isAiming } from "./aiming.js";
import { isOpen, setOpen } from "./layout.js";

const table = document.getElementById("table");
const inRoster = (id) => table.querySelector(`.roster [data-actor="${id}"]`);
const chipOf = (id) => table.querySelector(`#questions .chip input[value="${id}"]:not([name=allies])`);

async function pickToken({ id, mine, keys }) {
  const isSeveral = selection().length > 1;
  const chip = isOpen("act") || isAiming() || isSeveral ? chipOf(id) : null;
  if (addsTo(keys) && (mine || !chip)) return toggle(id);
  if (String(selection()) === id) return withdrawOrDeselect();
  if (chip && !chip.disabled) {
    chip.click();
    return isSeveral && setOpen("act", true);
  }
  if (chip && !mine && (isAiming() || isSeveral)) return showNotice(chip.parentElement.textContent.trim());
  // The referee's second tap on a target selects it.
  if (!(mine && proposedTarget() === id) && (await proposeOn(id, { evenIfImpossible: !mine }))) {
    return keys.type === "keydown" && focusBar();
  }
  return inRoster(id)?.click();
}

function withdrawOrDeselect() {
  if (document.getElementById("board-proposal").hidden) inRoster("")?.click();
  else withdraw();
}

table.addEventListener("board:token", ({ detail }) =>
  whenOffered(() => {
    if (!detail.dragged) pickToken(detail);
    else if (!selection().includes(detail.id)) htmx.trigger(inRoster(detail.id), "select");
  }),
);

/** Opens the whole form for a proposed deed, with its target chosen if it is in reach. */
table.addEventListener("board:more", ({ detail: { action, target } }) => {
  document.getElementById(`action-${action}`)?.click();
  setOpen("act", true);
  whenOffered(() => {
    const chip = chipOf(target);
    if (chip && !chip.disabled && !chip.checked) chip.click();
  });
});

// The bar shows either a proposal or the form.
table.addEventListener("board:proposal", ({ detail }) => detail && setOpen("act", false));
table.addEventListener("layout", () => isOpen("act") && withdraw());
