// An open QR follows its transfer: it is filled again whenever the page brings a newer template.
// If the transfer is gone it keeps its amount, which may be on its way, and says so.

import { dialog, holdTaps } from "../dialog.js";

/** @param {Element} qr */
const contentOf = (qr) => `${qr.querySelector("img")?.getAttribute("src")} ${qr.textContent}`;

document.addEventListener("htmx:afterSettle", () => {
  const shown = dialog.querySelector("[data-follows]");
  if (!shown) return;
  const template = document.getElementById(shown.getAttribute("data-follows") ?? "");
  const current = template instanceof HTMLTemplateElement && template.content.firstElementChild;
  if (!current) {
    shown.querySelector("[data-if-gone]")?.removeAttribute("hidden");
  } else if (
    contentOf(current) !== contentOf(shown) ||
    shown.querySelector("[data-if-gone]:not([hidden])")
  ) {
    shown.replaceWith(current.cloneNode(true));
    dialog.querySelector("[data-if-changed]")?.removeAttribute("hidden");
    holdTaps();
    const heading = dialog.querySelector("h2");
    if (heading) Object.assign(heading, { id: "dialog-title", tabIndex: -1 }).focus();
  }
});
