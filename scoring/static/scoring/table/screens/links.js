// No link leads to a browser's error page: one that needs the server first finds it in reach.

import { csrfHeader, renewCsrfToken } from "../../js/csrf.js";
import { dialog } from "../../js/dialog.js";
import { showNotice } from "../../js/notice.js";
import { request } from "../../js/request.js";
import { loadHtmx } from "../../js/server-parts.js";
import { reloadIfOutdated } from "../device/start-page.js";
import { sessionOf } from "../device/store.js";
import { link, syncNow } from "../device/sync.js";
import { say } from "../drawing/fill.js";
import { on } from "./actions.js";
import { goTo, leaveFor, route } from "./routes.js";

const { startUrl, setUpUrl } = document.body.dataset;

function sayServerIsNeeded() {
  dialog.close();
  showNotice(say("needs-server"));
}

/** Sends what waits. Says so if the server is out of reach. */
export async function reachServer() {
  if (link.inReach !== false) await syncNow();
  if (!link.inReach) sayServerIsNeeded();
  return Boolean(link.inReach);
}

/**
 * One of the session's addresses, which it has only once it is in the ledger.
 * @param {string} name
 */
async function sessionUrl(name) {
  const { uid } = route();
  if (!(await reachServer())) return "";
  const url = sessionOf(uid)?.urls[name] ?? "";
  if (!url) sayServerIsNeeded();
  return url;
}

/**
 * Fills the dialog from one of the session's views.
 * @param {string} name @param {(session: Session) => Values} valuesOf
 */
export async function fetchDialog(name, valuesOf = () => ({}), method = "GET") {
  const url = await sessionUrl(name);
  const session = sessionOf(route().uid);
  if (!url || !session) return;
  if (!(await loadHtmx())) return sayServerIsNeeded();
  if (method === "POST" || !document.body.dataset.csrfToken) await renewCsrfToken();
  await htmx.ajax(method, url, { target: "#dialog", values: valuesOf(session) }).catch(() => {});
}

document.addEventListener("click", async (event) => {
  const anchor = event.target instanceof Element && event.target.closest("a[href]:not([download])");
  if (!(anchor instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (anchor.pathname === startUrl) goTo(anchor.hash);
  else if (anchor.pathname === setUpUrl) goTo("#new");
  else if (await reachServer()) leaveFor(anchor.href);
});

document.addEventListener("submit", async (event) => {
  const button = /** @type {HTMLButtonElement | null} */ (event.submitter);
  if (button?.name !== "language") return;
  event.preventDefault();
  const url = button.form?.getAttribute("action") ?? "";
  if (!(await reachServer())) return;
  await renewCsrfToken();
  const body = new URLSearchParams({ language: button.value });
  await request(url, { method: "POST", body, headers: { Accept: "text/plain", ...csrfHeader() } });
  dialog.close();
  await reloadIfOutdated();
});

on({
  async visit({ url: name }) {
    const url = await sessionUrl(name);
    if (url) leaveFor(url);
  },
  fetch: ({ url, method }) => fetchDialog(url, undefined, method),
});
