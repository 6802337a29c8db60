// For a watcher's table.
import "../js/app.js";
import "../js/money/open-qr.js";
import "../built/every-screens.js";
import "../table/watch.js";
