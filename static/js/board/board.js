// The board's scripts. `pointer.js` and `keyboard.js` hand what a person does to the chosen tool.

import "./cloth/layers.js";
import "./keyboard.js";
import { byId } from "./marks.js";
import "./places/following.js";
import "./play/tool.js";
import "./pointer.js";
import "./sketching.js";
import { chooseFirstTool } from "./tools.js";
import * as view from "./view.js";

function update() {
  document.body.classList.toggle("no-board", !view.cloth());
  byId("board-hint")?.toggleAttribute("hidden", Boolean(byId("at-ease")) || !view.stage.querySelector(".movable"));
  view.show();
}

document.addEventListener("live:after", update);
update();
chooseFirstTool();
