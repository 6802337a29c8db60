// Sends every `<form data-write="what it is">`. The tap waits in the device's storage, under a
// one-time key, until the server names its outcome; until then no other tap is taken.
import { dialog, focusRefusal, showDialog } from "./dialog.js";
import { refresh, showPage } from "./live.js";
import { announce, hideNotice, showNotice, words } from "./notice.js";
import { csrfHeader, renewCsrfToken } from "./csrf.js";
import { request } from "./request.js";
import { loadHtmx } from "./server-parts.js";
import { steadily } from "./steady.js";
import { inStorage } from "./storage.js";

const RETRY_MS = 1000;
const TIMEOUT_MS = 10000;
const PREFIX = `${document.body.dataset.storage}:tap:`;

const banner = document.getElementById("unsaved");
let waiting = null;

function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function wait(tap) {
  waiting = tap;
  document.body.classList.add("waiting");
  banner.querySelector("[data-what]").textContent = tap.label;
}

function stopWaiting(tap) {
  inStorage((storage) => storage.removeItem(PREFIX + tap.key));
  waiting = null;
  steadily(() => (banner.hidden = true));
  document.body.classList.remove("waiting");
}

function stillUnsaved(tap, cause) {
  if (waiting !== tap) return;
  // Its dialog would cover the banner. A form that comes back invalid opens a new one.
  if (banner.hidden && tap.inDialog) dialog.close();
  banner.querySelector("[data-why]").textContent = cause;
  banner.hidden = false;
}

function post(tap) {
  const body = new URLSearchParams([...tap.fields, ["key", tap.key]]);
  const headers = { "HX-Request": "true", ...csrfHeader() };
  return request(tap.url, { method: "POST", body, headers }, TIMEOUT_MS);
}

async function deliver(tap) {
  const slow = setTimeout(() => stillUnsaved(tap, words.retrying), RETRY_MS);
  let reply = await post(tap);
  if (reply?.status === 403 && (await renewCsrfToken())) reply = await post(tap);
  clearTimeout(slow);
  if (waiting !== tap) return;

  const outcome = reply?.headers.get("Bitledger-Outcome");
  if (outcome || [400, 404, 405, 413].includes(reply?.status)) {
    await show(tap, outcome, reply);
    return resume();
  }
  stillUnsaved(tap, causeOf(reply));
  setTimeout(() => waiting === tap && deliver(tap), RETRY_MS);
}

function causeOf(reply) {
  if (reply?.status === 403) return words.unpaired;
  const explained = reply?.status === 503 && reply.headers.get("Content-Type")?.includes("text/plain");
  return explained ? reply.text : words.retrying;
}

// The start page draws itself, and follows the ledger in its own way.
function isOnItsPage(tap) {
  return tap.page === location.pathname && !document.querySelector("[data-drawn-here]");
}

async function show(tap, outcome, reply) {
  await loadHtmx();
  const onItsPage = isOnItsPage(tap);
  const isFirstTry = banner.hidden;
  const goTo = outcome === "saved" && onItsPage && reply.headers.get("HX-Redirect");
  if (goTo) {
    // The page stays waiting, so that it takes no tap while the next one loads.
    inStorage((storage) => storage.removeItem(PREFIX + tap.key));
    return location.assign(goTo);
  }
  if (outcome === "invalid") {
    showFormAgain(tap, reply.text);
  } else {
    if (tap.inDialog && isFirstTry) dialog.close();
    if (outcome !== "saved") {
      showNotice(`${words.refused} ${tap.label}`, outcome ? reply.text : words.notUnderstood);
    } else {
      announce(`${words.saved} ${tap.label}`);
    }
    if (outcome === "saved" && onItsPage && reply.text) showPage(reply.text);
    else if (onItsPage) await refresh();
    // A refusal can offer another way to do what was meant.
    const offer = reply.headers.get("Bitledger-Offer");
    if (offer) htmx.ajax("GET", offer, dialog);
  }
  stopWaiting(tap);
}

function showFormAgain(tap, html) {
  if (tap.inDialog) {
    htmx.swap(dialog, html, { swapStyle: "innerHTML", settleDelay: 0 });
    showDialog();
  } else if (isOnItsPage(tap)) {
    showPage(html);
    focusRefusal(document.getElementById("page"));
    // The field that is brought into view can be far from where the page says so.
    if (document.querySelector("form:has([data-not-saved]) [aria-invalid=true]"))
      showNotice(`${words.refused} ${tap.label}`);
  } else {
    const errors = new DOMParser().parseFromString(html, "text/html").querySelector(".errors");
    showNotice(`${words.refused} ${tap.label}`, errors?.textContent);
  }
}

// Picks up a tap that was left when its page was closed.
function resume() {
  if (waiting || document.hidden || !("paired" in document.body.dataset)) return;
  const tap = inStorage((storage) => {
    const name = Object.keys(storage).find((name) => name.startsWith(PREFIX));
    return name && JSON.parse(storage.getItem(name));
  });
  if (!tap) return;
  wait(tap);
  stillUnsaved(tap, words.retrying);
  deliver(tap);
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!("write" in form.dataset)) return;
  event.preventDefault();
  if (waiting) return;
  const fields = [...new FormData(form)];
  if (submitter?.name) fields.push([submitter.name, submitter.value]);
  const tap = {
    key: newKey(),
    url: submitter?.getAttribute("formaction") ?? form.getAttribute("action"),
    fields,
    label: [form.dataset.write, submitter?.dataset.label].filter(Boolean).join(" · "),
    page: location.pathname,
    inDialog: dialog.contains(form),
  };
  inStorage((storage) => storage.setItem(PREFIX + tap.key, JSON.stringify(tap)));
  hideNotice();
  wait(tap);
  if ("closeAtOnce" in form.dataset) dialog.close();
  deliver(tap);
});

banner.querySelector("button").addEventListener("click", () => {
  const tap = waiting;
  stopWaiting(tap);
  showNotice(`${words.givenUp} ${tap.label}`, words.mayHaveLanded);
});

// The back button can bring back a page that was left while waiting for its redirect.
window.addEventListener("pageshow", (event) => event.persisted && waiting && location.reload());

resume();
setInterval(resume, RETRY_MS);
document.addEventListener("visibilitychange", resume);
