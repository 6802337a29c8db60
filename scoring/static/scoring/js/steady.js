// Mark paid records money in one tap, so it takes none just after a change has moved it.
import { holdTaps } from "./dialog.js";

/** Each button's place on the screen, and what it would record. */
const offers = () =>
  [...document.querySelectorAll("#page .pay")].map((button) =>
    [
      Math.round(button.getBoundingClientRect().top),
      button.id,
      button.closest(".line, li")?.textContent,
    ].join(),
  );

/** @param {() => unknown} change */
export function steadily(change) {
  const before = offers();
  change();
  if (offers().some((offer) => !before.includes(offer))) holdTaps(document.body);
}
