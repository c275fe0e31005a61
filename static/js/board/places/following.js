// When a viewer's last figure goes to another board, their page goes too. One that was opened after that stays.

const wayOn = () => document.querySelector("a[data-follow]")?.href;
let known = wayOn();

document.addEventListener("live:after", () => {
  const now = wayOn();
  if (now && !known) location.assign(now);
  known = now;
});
