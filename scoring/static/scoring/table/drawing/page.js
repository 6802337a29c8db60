import { announce } from "../../js/notice.js";
import { steadily } from "../../js/steady.js";
import { byId, fill, morph } from "./fill.js";

let shown = "";

const announcement = () => byId("page").querySelector("[data-announce]")?.textContent?.trim() ?? "";

/** @param {string} address Tells one screen from another. @param {Drawing} drawing */
export function showDrawing(address, { title, template, values, onArrival, onDrawn }) {
  const [page, said] = [byId("page"), announcement()];
  const arrives = shown !== `${template} ${address}`;
  shown = `${template} ${address}`;
  document.title = `${title} · Bitledger`;
  if (arrives) {
    page.className = `${template}-page`;
    page.replaceChildren(fill(template, values));
    page.dispatchEvent(new Event("bitledger:arrived", { bubbles: true }));
    onArrival?.();
  } else {
    steadily(() => morph(page, fill(template, values)));
    if (announcement() !== said) {
      announce(announcement());
      page.classList.add("fresh");
    }
  }
  onDrawn?.();
}
