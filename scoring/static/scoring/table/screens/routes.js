// Every screen is the start page with a hash, such as /#table/UID, so each opens from the cache.
import { dialog } from "../../js/dialog.js";
import { hideNotice } from "../../js/notice.js";
import { changed } from "../device/storage.js";

const { startUrl = "", opens } = document.body.dataset;
if (opens) history.replaceState(null, "", `${startUrl}#${opens}`);

// A dialog adds one entry to the history, so that Back closes it. Closed in another way, it leaves
// that entry for the next dialog, and Back passes over it.
const isOnSpareEntry = () => history.state === "dialog";
let was = { hash: location.hash, onSpareEntry: isOnSpareEntry() };

function note() {
  was = { hash: location.hash, onSpareEntry: isOnSpareEntry() };
}

export function route() {
  const [screen, ...rest] = location.hash.slice(1).split("/");
  return { screen, uid: rest.join("/").replace(/(%[0-9a-f]{2})+/gi, decodeURIComponent) };
}

export function noteDialog() {
  if (!isOnSpareEntry()) history.pushState("dialog", "");
  note();
}

/** @param {string} screen @param {string} uid */
export const hashOf = (screen, uid = "") => `#${screen}${uid && `/${encodeURIComponent(uid)}`}`;

/** @param {string} hash */
export function goTo(hash, { replace = false } = {}) {
  dialog.close();
  hideNotice();
  history[replace || isOnSpareEntry() ? "replaceState" : "pushState"](null, "", startUrl + hash);
  note();
  window.scrollTo(0, 0);
  changed();
}

/** To a page that the server draws. @param {string} url */
export function leaveFor(url, { replace = false } = {}) {
  dialog.close();
  location[replace || isOnSpareEntry() ? "replace" : "assign"](url);
}

window.addEventListener("popstate", () => {
  const passesOver = was.onSpareEntry && was.hash === location.hash && !dialog.open;
  dialog.close();
  note();
  if (passesOver) history.back();
  changed();
});
