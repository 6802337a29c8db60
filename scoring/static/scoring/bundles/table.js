// For the start page.
import "../js/app.js";
import "../built/every-pad.js";
import "../table/main.js";
