// A form with a `data-preview` element can be saved only while that shows what would be saved.
import { renewCsrfToken } from "./csrf.js";
import { dialog, holdTaps } from "./dialog.js";
import { hideNotice, showNotice, words } from "./notice.js";

const RETRY_MS = 1500;
// The request that is about a form's present values, if one has been sent.
const awaited = new WeakMap();
// What a form's preview said when the ledger changed under it.
const shownBefore = new WeakMap();

function setOutdated(form, outdated) {
  form.classList.toggle("outdated", outdated);
  for (const button of form.querySelectorAll("button:not([type=button])")) button.disabled = outdated;
}

// They were about other values, and would contradict the next preview.
function dropRefusals(form) {
  for (const errors of form.querySelectorAll(".errors:not([data-preview] *), [data-changed]")) errors.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
}

// On the way down, so that the edit is noted before htmx sends it.
document.addEventListener(
  "input",
  ({ target: { form } }) => {
    if (!form?.querySelector("[data-preview]")) return;
    awaited.delete(form);
    shownBefore.delete(form);
    setOutdated(form, true);
    dropRefusals(form);
  },
  true,
);

document.addEventListener("htmx:beforeSend", ({ detail: { elt: preview, xhr } }) => {
  if (!preview.matches("[data-preview]")) return;
  const form = preview.closest("form");
  const isAwaited = () => awaited.get(form) === xhr && preview.isConnected;
  awaited.set(form, xhr);
  setOutdated(form, true);
  xhr.addEventListener("loadend", () => {
    if (!isAwaited()) return;
    // The token was missing or old. Only a second refusal is reported.
    if (xhr.status === 403 && !form.dataset.wasRefused) {
      form.dataset.wasRefused = "yes";
      return void renewCsrfToken().then(() => htmx.trigger(preview, "retry"));
    }
    setOutdated(form, xhr.status !== 200);
    form.classList.toggle("unanswered", xhr.status !== 200);
    if (xhr.status === 200) sayIfChanged(form, preview);
    if (xhr.status === 200) return hideNotice(words.noAnswer);
    showNotice(words.noAnswer);
    setTimeout(() => isAwaited() && htmx.trigger(preview, "retry"), RETRY_MS);
  });
});

/** @param {Element} preview */
const wordsOf = (preview) => preview.textContent.replace(/\s/g, "");

/** @param {HTMLFormElement} form @param {Element} preview */
function sayIfChanged(form, preview) {
  const before = shownBefore.get(form);
  shownBefore.delete(form);
  if (before === undefined || before === wordsOf(preview)) return;
  holdTaps();
  if (form.querySelector("[data-changed]")) return;
  const note = Object.assign(document.createElement("p"), { className: "note" });
  note.textContent = words.previewChanged;
  note.setAttribute("role", "alert");
  note.toggleAttribute("data-changed");
  preview.before(note);
}

// A dialog is outside the region that a refresh replaces.
document.addEventListener("bitledger:changed", () => {
  for (const preview of dialog.querySelectorAll("[data-preview]")) {
    const form = preview.closest("form");
    if (!form.classList.contains("outdated")) shownBefore.set(form, wordsOf(preview));
    htmx.trigger(preview, "retry");
  }
});

function askAgain() {
  for (const answer of document.querySelectorAll("[data-preview], .echo")) {
    awaited.delete(answer.closest("form"));
    htmx.trigger(answer, "retry");
  }
}

// After Back, a browser restores or resets the fields with no event. WebKit does so after this one.
window.addEventListener("pageshow", ({ persisted }) => {
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (persisted || cameBack) setTimeout(askAgain);
});
