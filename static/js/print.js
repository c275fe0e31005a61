// Deals each card's contents onto as many 5" × 3" cards as they need, and the cards onto sheets.
// It goes by what it measures, so a rule set may put anything on a card.

const papers = document.querySelector(".papers");
const marks = document.getElementById("cut-marks");
const LABELS = "caption, thead, dt, h4";
const KEPT_WHOLE = 0.2; // of a card's height: anything shorter moves to the next card rather than being divided

function nextPlace() {
  const last = papers.querySelector(".paper:last-child");
  if (last?.querySelectorAll(".card").length < Number(papers.dataset.cards)) return last;
  const paper = papers.appendChild(document.createElement("div"));
  paper.className = "paper";
  if (marks) paper.append(marks.content.cloneNode(true));
  return paper;
}

// Moves as much of `text` as fits, ending after a list's entry if one is near, or else at a space.
function pourText(text, target, fits) {
  const letters = [...text.data];
  const part = target.appendChild(new Text());
  let [low, high] = [0, letters.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    part.data = letters.slice(0, middle).join("");
    if (fits()) low = middle;
    else high = middle - 1;
  }
  const fitting = letters.slice(0, low).join("");
  const ending = [/([,;] )[^,;]{0,30}$/, /(^|\s)\S{0,40}$/].find((each) => each.test(fitting));
  part.data = ending ? fitting.replace(ending, "$1") : fitting;
  text.data = text.data.slice(part.length);
}

function pourElement(element, target, fits, room) {
  const shell = target.appendChild(element.cloneNode(false));
  pour(element, shell, fits, room);
  const moved = [...shell.childNodes];
  const labels = moved.filter((node) => node.matches?.(LABELS));
  if (moved.every((node) => labels.includes(node) || !node.textContent.trim())) {
    element.prepend(...moved); // a label is no use without what it labels
    shell.remove();
  } else if (element.matches("tr")) {
    element.prepend(...[...shell.cells].slice(0, -1).map((cell) => cell.cloneNode(false)));
  } else if (element.matches("table") || labels.length === 1) {
    const again = labels.map((label) => label.cloneNode(true));
    for (const label of again) label.classList.add("repeated");
    element.prepend(...again, " ");
  }
}

function pour(source, target, fits, room) {
  for (const node of [...source.childNodes]) {
    target.append(node);
    if (fits()) continue;
    const height = node.getBoundingClientRect?.().height;
    source.prepend(node);
    if (node instanceof Text) pourText(node, target, fits);
    else if (height > room * KEPT_WHOLE || !node.matches("tr, div") || node.matches(":has(div, tr)")) pourElement(node, target, fits, room);
    return;
  }
}

function deal(slot) {
  const source = slot.querySelector(".card");
  const header = source.querySelector("header");
  const dealt = [];
  slot.remove();
  do {
    const card = nextPlace().appendChild(slot.cloneNode(false)).appendChild(source.cloneNode(false));
    const contents = card.appendChild(document.createElement("div"));
    if (dealt.length) {
      card.classList.add("continued");
      const heading = contents.appendChild(header.cloneNode(false));
      heading.classList.add("repeated");
      heading.append(header.querySelector("h3").cloneNode(true), header.querySelector(".corner").cloneNode(false));
      heading.lastChild.textContent = `card ${dealt.length + 1}`;
    }
    const style = getComputedStyle(card);
    const room = card.clientHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom);
    const left = source.textContent.length;
    pour(source, contents, () => contents.getBoundingClientRect().height <= room, room);
    if (source.textContent.length >= left) contents.append(...source.childNodes); // it cannot be divided: spill, never drop
    dealt.push(card);
  } while (source.textContent.trim());
  for (const card of dealt.slice(0, -1)) card.classList.add("runs-on");
}

function fitToWindow() {
  const width = papers.querySelector(".paper")?.offsetWidth;
  if (width) papers.style.setProperty("--fit", Math.min(1, papers.clientWidth / width));
}

document.getElementById("print").addEventListener("click", () => print());
// WebKit runs a module without waiting for the stylesheets above it.
if (document.readyState !== "complete") await new Promise((loaded) => addEventListener("load", loaded));
await Promise.allSettled([...document.fonts].map((font) => font.load()));
for (const slot of papers.querySelectorAll(".card-slot")) deal(slot);
papers.removeAttribute("aria-busy");
fitToWindow();
addEventListener("resize", fitToWindow);
