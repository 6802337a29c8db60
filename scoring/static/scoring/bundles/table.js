// For the start page. The first game is the usual one.
import "../js/app.js";
import "../games/make_ten/pad.js";
import "../games/score_pad/pad.js";
import "../table/main.js";
