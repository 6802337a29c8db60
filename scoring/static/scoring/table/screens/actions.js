// A button's `data-do`, or a form's `data-submit`, names what it does.
import { dialog, focusRefusal, showDialog } from "../../js/dialog.js";
import { changed } from "../device/storage.js";
import { fill, morph } from "../drawing/fill.js";
import { noteDialog } from "./routes.js";

/** @typedef {(data: Record<string, string>, element: any) => unknown} Action */

/** @type {Map<string, Action>} */
const actions = new Map();
/** @type {{ template: string, values: () => Values, beforeRedraw: () => void } | null} */
let shown = null;

/** The screen is drawn again after each. @param {Record<string, Action>} named */
export function on(named) {
  for (const [name, action] of Object.entries(named)) actions.set(name, action);
}

/** @param {string | undefined} name @param {HTMLElement} element */
async function run(name, element) {
  const result = actions.get(name ?? "")?.(/** @type {any} */ (element.dataset), element);
  if (result instanceof Promise) await result;
  changed();
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("[data-do]");
  if (button instanceof HTMLElement) run(button.dataset.do, button);
});

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.submit) return;
  event.preventDefault();
  const { name = "", value = "" } = /** @type {HTMLButtonElement | null} */ (event.submitter) ?? {};
  form.dataset.submitter = name && value;
  run(form.dataset.submit, form);
});

/**
 * @param {string} template @param {() => Values} values Asked again whenever anything changes.
 * @param {() => void} beforeRedraw It may close the dialog, or open another.
 */
export function openDialog(template, values = () => ({}), beforeRedraw = () => {}) {
  shown = { template, values, beforeRedraw };
  dialog.replaceChildren(fill(template, values()));
  dialog.firstElementChild?.setAttribute("data-from", template);
  showDialog();
}

/** Once it has been drawn. */
export function showRefusal() {
  setTimeout(() => focusRefusal(dialog.open ? dialog : document.body));
}

/** @param {string} [template] */
export const isShowing = (template) =>
  dialog.open && dialog.firstElementChild?.getAttribute("data-from") === template;

export function redrawDialog() {
  if (isShowing(shown?.template)) shown?.beforeRedraw();
  const root = dialog.firstElementChild;
  if (!root || !shown || !isShowing(shown.template)) return;
  const fresh = document.createDocumentFragment();
  fresh.append(...(fill(shown.template, shown.values()).firstElementChild?.childNodes ?? []));
  const heading = fresh.querySelector("h2");
  if (heading) Object.assign(heading, { id: "dialog-title", tabIndex: -1 });
  morph(root, fresh);
}

dialog.addEventListener("bitledger:opened", noteDialog);
