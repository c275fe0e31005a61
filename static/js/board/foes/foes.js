// The referee's sheets on the board.

import "./orders.js";
import "./plan.js";
