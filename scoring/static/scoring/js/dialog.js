// One dialog, outside the live region, so that a refresh never closes it or changes its version.
// `data-dialog="id"` fills it from a <template>, with no request; `hx-target="#dialog"` from a view.

export const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));
/** Long enough to see that something has changed, and to stop a finger. */
const READING_MS = 800;
let openerId = "";
/** @type {Map<Element, number>} */
const heldUntil = new Map();

/**
 * It has changed by itself, so a tap that is on its way was aimed at something else.
 * @param {Element} region The dialog, or the body for the page's Mark paid buttons.
 */
export function holdTaps(region = dialog) {
  const until = performance.now() + READING_MS;
  heldUntil.set(region, until);
  region.toggleAttribute("data-held", true);
  const release = () => heldUntil.get(region) === until && region.removeAttribute("data-held");
  setTimeout(release, READING_MS);
}

document.addEventListener(
  "click",
  (event) => {
    const { target } = event;
    if (!(target instanceof Element) || target.closest("[data-close]")) return;
    const region = target.closest("#page .pay") ? document.body : target.closest("dialog");
    if (!region || event.timeStamp >= (heldUntil.get(region) ?? 0)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

/** Whether there was a refusal to bring into view. @param {Element} region */
export function focusRefusal(region) {
  const shown = region.querySelectorAll(".errors:not([hidden])");
  const errors = [...shown].find((one) => one.textContent?.trim());
  const refused = region.querySelector("[aria-invalid=true]") ?? errors;
  if (!(refused instanceof HTMLElement)) return false;
  refused.closest("details")?.setAttribute("open", "");
  if (refused === errors) refused.tabIndex = -1;
  refused.focus({ preventScroll: true });
  refused.scrollIntoView({ block: "center" });
  return true;
}

export function showDialog() {
  const heading = dialog.querySelector("h2");
  if (heading) {
    heading.id = "dialog-title";
    heading.tabIndex = -1;
  }
  if (!dialog.open) dialog.showModal();
  const first = dialog.querySelector("[autofocus]") ?? heading;
  if (!focusRefusal(dialog) && first instanceof HTMLElement) first.focus();
  dialog.dispatchEvent(new Event("bitledger:opened"));
}

/** @param {string} id */
export function focusById(id) {
  const element = id && document.getElementById(id);
  const target =
    element && !element.matches(":disabled") ? element : document.querySelector("main");
  target?.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const opener = target.closest("[data-dialog], [hx-target='#dialog']");
  if (opener && !dialog.open) openerId = opener.id;
  const template = document.getElementById(opener?.getAttribute("data-dialog") ?? "");
  if (template instanceof HTMLTemplateElement) {
    dialog.replaceChildren(template.content.cloneNode(true));
    if ("htmx" in window) htmx.process(dialog);
    showDialog();
  }
  // A tap outside closes it, unless that would throw away something typed or picked.
  const outside = target === dialog && !dialog.querySelector("input[type=text], [data-keep]");
  if (outside || target.closest("[data-close]")) dialog.close();
});

dialog.addEventListener("htmx:afterSwap", (event) => {
  if (event.target === dialog) showDialog();
});

dialog.addEventListener("close", () => {
  if (dialog.open) return; // Opened again before this event was delivered.
  dialog.replaceChildren();
  heldUntil.delete(dialog);
  dialog.removeAttribute("data-held");
  // The browser gives focus back to the opener, unless a refresh has replaced it.
  if (document.activeElement === document.body) focusById(openerId);
});
