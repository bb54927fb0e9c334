// The tests, as one program so that they share a server and a browser.

import "./board.js";
import "./playing.js";
import "./files.js";
import "./keeping.js";
import "./trouble.js";
import "./solving.js";
import "./watching.js";
import "./access.js";
