// Nobody can scroll a shared screen, so its list of figures shrinks until it fits.

const news = document.getElementById("live-news");

function fit() {
  const list = news.querySelector(".standing");
  for (let share = 1; list && share > 0.4; share -= 0.04) {
    news.style.setProperty("--fit", share);
    if (list.scrollHeight <= list.clientHeight) return;
  }
}

document.addEventListener("live:after", fit);
addEventListener("resize", fit);
document.fonts.ready.then(fit);
