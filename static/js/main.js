import "./morphing.js";
import "./requests.js";
import "./live.js";
import "./market.js";
import "./field-notes.js";
import "./terms.js";
import "./widgets.js";
