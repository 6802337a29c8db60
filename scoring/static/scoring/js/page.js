// Small things that any page may ask for.
import { csrfHeader, renewCsrfToken } from "./csrf.js";
import { dialog, focusRefusal } from "./dialog.js";
import { announce, showNotice, words } from "./notice.js";

// Plain http has no clipboard API, but a selection can still be copied.
function copy(button) {
  const field = document.getElementById(button.dataset.copy);
  field.focus();
  field.setSelectionRange(0, field.value.length);
  const said = document.execCommand("copy") ? words.copied : words.copyByHand;
  button.textContent = said;
  button.focus();
  announce(said);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.copy) copy(button);
  if (button?.dataset.plus) {
    const field = document.getElementById(button.dataset.plus);
    field.value = field.value.replace(/([^+])$/, "$1+");
    field.focus();
  }
  if (button && "print" in button.dataset) window.print();
});

// Paper cannot be unfolded.
window.addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details[data-printed]:not([open])");
  const show = (isOpen) => {
    for (const details of folded) details.toggleAttribute("open", isOpen);
  };
  show(true);
  window.addEventListener("afterprint", () => show(false), { once: true });
});

for (const failure of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ detail: { xhr, elt } }) => {
    if (xhr?.status === 403) renewCsrfToken();
    if (elt.closest("[data-write], [data-preview], [data-kept]")) return; // Closing would lose what was typed.
    const explained = xhr?.getResponseHeader("Content-Type")?.includes("text/plain");
    dialog.close();
    showNotice(explained ? xhr.responseText : words.noAnswer);
  });
}

// A form that the browser sent by itself comes back as a new page, scrolled to its top.
focusRefusal(document.getElementById("page"));

let wakeLock = null;
async function keepAwake() {
  if (document.hidden || !document.querySelector("[data-keep-awake]")) return;
  if (wakeLock && !wakeLock.released) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null); // On a low battery, for one.
}
keepAwake();
// WebKit refuses a first request that does not follow a tap.
for (const event of ["click", "visibilitychange", "bitledger:arrived"]) {
  document.addEventListener(event, keepAwake);
}

const { timeZoneUrl } = document.body.dataset;
if (timeZoneUrl) {
  const body = new URLSearchParams({ time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  // On failure the next page asks again.
  fetch(timeZoneUrl, { method: "POST", body, headers: csrfHeader(), keepalive: true }).catch(() => {});
}

// A preset fills in the switches beneath it, from values that the server supplies.
// Also when it is ticked already, which is a click and no change.
document.addEventListener("click", ({ target }) => {
  if (!target.dataset.sets) return;
  for (const [name, value] of Object.entries(JSON.parse(target.dataset.sets))) {
    const field = target.form.elements[name];
    if (field.type === "checkbox") field.checked = value;
    else field.value = value;
  }
  target.dispatchEvent(new Event("input", { bubbles: true }));
});

// Reorders a list of fields. From the top, a row goes round to the bottom.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-move-up]");
  if (!button) return;
  const row = button.closest("li");
  row.parentElement.insertBefore(row, row.previousElementSibling);
  button.focus();
  button.dispatchEvent(new Event("input", { bubbles: true }));
});
