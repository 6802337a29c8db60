// A screen changes faster than a finger bounces. Without this, the second half of a double tap
// would land on whatever the first half brought up: a red count, the next Undo, or another page.
import { inStorage } from "./storage.js";

const BOUNCE_PIXELS = 24;
const BOUNCE_MS = 500; // The slowest double click of most systems.
const NEW_PAGE_BOUNCE_MS = 350;
const SLOWEST_PAGE_MS = 1500;
// Digits and steps through a list are meant to be tapped quickly.
const GUARDED = ":is(a, button, [name=self_drawn]):not([data-repeats], [data-move-up])";
const STORED = "bitledger:last-tap";

let last = JSON.parse(inStorage((storage) => storage.getItem(STORED)));
// If a tap brought this page up, its bounce can only have landed from now on.
const isNewPage = performance.getEntriesByType("navigation")[0]?.type === "navigate";
const cameByTap = last && isNewPage && Date.now() - last.at < SLOWEST_PAGE_MS;
last = cameByTap ? { ...last, until: performance.now() + NEW_PAGE_BOUNCE_MS } : null;

// By when the finger came down, since a busy page hears of a tap late.
function isBounce({ clientX, clientY, timeStamp }) {
  return last && timeStamp < last.until && Math.hypot(clientX - last.x, clientY - last.y) < BOUNCE_PIXELS;
}

document.addEventListener(
  "click",
  (event) => {
    if (event.detail === 0) return; // From the keyboard or a script.
    if (isBounce(event)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    const { clientX: x, clientY: y } = event;
    last = event.target.closest(GUARDED) && { x, y, at: Date.now(), until: event.timeStamp + BOUNCE_MS };
  },
  true,
);

window.addEventListener("pagehide", () => {
  inStorage((storage) => storage.setItem(STORED, JSON.stringify(last)));
});

// A held key would press a button again and again.
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});
