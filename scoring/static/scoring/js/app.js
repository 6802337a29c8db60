// Behaviour is attached to data attributes, since the page may hold no inline script.
import "./double-tap.js";
import "./dialog.js";
import "./live.js";
import "./outbox.js";
import "./preview.js";
import "./keys.js";
import "./page.js";
import "./circles.js";
import "./ipad.js";
