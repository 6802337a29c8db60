// The server answers faster than a finger bounces. Without this, the second half of a double tap
// would land on whatever the first half brought up: a red count, or the next Undo.

const BOUNCE_MS = 350;
const BOUNCE_PIXELS = 32;
const ACTS = "[data-dialog], [data-close], [hx-get], [hx-post], button:not([type=button])";

let last = null;

document.addEventListener(
  "click",
  (event) => {
    if (event.detail === 0) return; // From the keyboard or a script.
    const bounced =
      last &&
      event.timeStamp - last.timeStamp < BOUNCE_MS &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < BOUNCE_PIXELS;
    if (bounced) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      last = event.target.closest("button, a")?.matches(ACTS) ? event : null;
    }
  },
  true,
);
