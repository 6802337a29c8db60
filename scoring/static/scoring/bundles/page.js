// For every page that the server draws. Each script does nothing where its elements are missing.
import "../js/app.js";
import "../js/money/open-post.js";
import "../js/money/open-qr.js";
import "../js/money/remind.js";
import "../js/picture/element.js";
import "../js/practice.js";
import "../js/sheets/importing.js";
import "../js/slow-work.js";
import "../table/adopt.js";
import "../table/screens/hand-over.js";
