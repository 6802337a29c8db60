// For a watcher's table.
import "../js/app.js";
import "../js/money/open-qr.js";
import "../games/make_ten/screens.js";
import "../games/score_pad/screens.js";
import "../table/watch.js";
