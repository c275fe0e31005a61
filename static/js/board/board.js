// The board's scripts. `pointer.js` and `keyboard.js` hand what a person does to the chosen tool.

import "./cloth/layers.js";
import "./keyboard.js";
import "./places/following.js";
import "./play/tool.js";
import "./pointer.js";
import "./sketching.js";
import { chooseFirstTool } from "./tools.js";
import * as view from "./view.js";

document.addEventListener("live:after", view.show);
view.show();
chooseFirstTool();
