// Keeps #page current: asks about once a second whether its stamp has changed.
import { dialog, focusById } from "./dialog.js";
import { announce } from "./notice.js";
import { request } from "./request.js";
import { steadily } from "./steady.js";

const POLL_MS = 800;
const TIMEOUT_MS = 8000;

const page = () => document.getElementById("page");
const announcement = () => page().querySelector("[data-announce]")?.textContent.trim();
let polling = false;
let swaps = 0;

export function showPage(html) {
  const focused = page().contains(document.activeElement) && document.activeElement;
  const opened = [...page().querySelectorAll("details[open][id]")].map((details) => details.id);
  const said = announcement();
  swaps += 1;
  steadily(() => {
    htmx.swap(page(), html, { swapStyle: "outerHTML", settleDelay: 0 }, { select: "#page" });
    for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  });
  if (focused && !dialog.open) focusById(focused.id);
  if (announcement() && announcement() !== said) announce(announcement());
  page().classList.add("fresh");
  document.dispatchEvent(new Event("bitledger:changed"));
}

function isBeingFilledIn() {
  return page().querySelector("[data-edited], select:focus, input:focus:not([type=checkbox])");
}

async function fetchPage(seen) {
  const swapsBefore = swaps;
  const headers = { "HX-Request": "true", "Bitledger-Seen": seen };
  const response = await request(location.href, { headers }, TIMEOUT_MS);
  // The device or the watch link was revoked: show the page that says so.
  if ([403, 404].includes(response?.status)) return location.reload();
  if (response?.status !== 200) throw new Error("No page came.");
  const html = response.text;
  // A write's reply that came in meanwhile is newer than this.
  if (html && swaps === swapsBefore && !(seen && isBeingFilledIn())) showPage(html);
}

async function ask(seen) {
  const reached = await fetchPage(seen).then(() => true, () => false);
  document.body.classList.toggle("offline", !reached);
}

export const refresh = () => ask("");

async function poll() {
  const seen = page().dataset.stamp;
  if (!seen || document.hidden || polling) return;
  polling = true;
  await ask(seen);
  polling = false;
}

setInterval(poll, POLL_MS);
document.addEventListener("visibilitychange", poll);
window.addEventListener("online", poll);
window.addEventListener("pageshow", (event) => event.persisted && poll());
document.addEventListener("input", (event) => event.target.setAttribute("data-edited", ""));
