// The scorekeeper's app. docs/device.md says how its parts fit together.
import { dialog } from "../js/dialog.js";
import { changed, onChange } from "./device/storage.js";
import { catalogue, learnNames, sessionOf } from "./device/store.js";
import { link, startSyncing, sync } from "./device/sync.js";
import { showDrawing } from "./drawing/page.js";
import { redrawDialog } from "./screens/actions.js";
import "./screens/changes.js";
import { followClashes } from "./screens/clash.js";
import { drawHome } from "./screens/home.js";
import { route } from "./screens/routes.js";
import { drawSetUp } from "./screens/set-up.js";
import { drawSettle } from "./screens/settle.js";
import { drawTable } from "./screens/table.js";

/** @type {Record<string, () => Drawing>} */
const SESSION_SCREENS = { table: drawTable, settle: drawSettle };
let isDue = false;
/** @type {string | undefined} */
let drawnEtag;

/** @param {boolean} isWaiting @returns {Drawing} */
const drawMissing = (isWaiting) => ({ title: "…", template: "missing", values: { isWaiting } });

/** @param {string} screen @param {string} uid */
function drawingOf(screen, uid) {
  if (uid && !sessionOf(uid)) {
    dialog.close();
    return drawMissing(link.askedFor !== uid && link.inReach !== false);
  }
  if (uid && Object.hasOwn(SESSION_SCREENS, screen)) return SESSION_SCREENS[screen]();
  if (screen !== "new" && screen !== "beside") return drawHome();
  // The form starts from the last session's terms, which a new device has yet to hear.
  return catalogue().etag || link.inReach !== null ? drawSetUp() : drawMissing(true);
}

function draw() {
  isDue = false;
  learnNames();
  const { screen, uid } = route();
  const wasFollowing = link.following;
  link.following = uid;
  showDrawing(uid, drawingOf(screen, uid));
  followClashes();
  redrawDialog();
  if (sessionOf(uid)?.etag !== drawnEtag) document.dispatchEvent(new Event("bitledger:changed"));
  drawnEtag = sessionOf(uid)?.etag;
  if (link.following !== wasFollowing) sync();
}

// Once for all that one tap changes, and before the next tap or key is heard.
onChange(() => {
  if (!isDue) queueMicrotask(draw);
  isDue = true;
});
draw();
startSyncing();
window.addEventListener("pageshow", changed);
