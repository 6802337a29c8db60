// The games on offer: make ten, those that this group has played, and the ready-made ones.
import { catalogue, sessions } from "../device/store.js";
import { areAlike } from "../drawing/board.js";
import { pageData, say } from "../drawing/fill.js";
import { gameName, READY_MADE, readyMade } from "../drawing/format.js";
import { gameOf, isTouched } from "../session/scoring.js";

/** @type {Terms} */
export const USUAL_TERMS = pageData("limits").usual_terms;

/** Those that were played, newest first, after those of the session `uid`. @param {string} [uid] @returns {Offer[]} */
export function recentOffers(uid) {
  const held = sessions().sort((one, other) => Number(other.uid === uid) - Number(one.uid === uid));
  const here = held.flatMap(({ earlier, rounds, currency, voided }) => {
    const played = [...earlier, ...rounds].filter(
      (one) => isTouched(one) && !one.voided && !voided,
    );
    return [...new Set(played.map(({ terms }) => terms).reverse())].map((terms) => ({
      terms,
      currency,
    }));
  });
  return [...here, ...catalogue().recent];
}

/** @template {Offer} T @param {T[]} offers @param {(one: T, other: T) => boolean} isSame */
const firstOfEach = (offers, isSame) =>
  offers.filter((offer, place) => !offers.slice(0, place).some((one) => isSame(one, offer)));

/** @param {Offer[]} offers */
export const distinct = (offers) =>
  firstOfEach(
    offers,
    (one, other) => one.currency === other.currency && areAlike(one.terms, other.terms),
  );

/** The same for a ready-made game in every language. @param {Terms} terms */
export const usualKey = (terms) =>
  gameOf({ ...terms, name: readyMade(terms.name)?.terms.name ?? terms.name });

/**
 * Each game once, as it was last played; in the currency of `current`, if it ever was.
 * @param {Partial<Offer>} current
 */
export function gamesOnOffer({ terms, currency = "" }) {
  const inCurrency = (/** @type {Offer} */ offer) => Number(offer.currency === currency);
  const played = recentOffers().sort((one, other) => inCurrency(other) - inCurrency(one));
  const unplayed = [USUAL_TERMS, ...READY_MADE.map((one) => one.terms)].map((one) => ({
    terms: one,
    currency,
    isNew: true,
  }));
  /** @type {(Offer & { isNew?: boolean })[]} */
  const offers = [...(terms ? [{ terms, currency }] : []), ...played, ...unplayed];
  const games = firstOfEach(offers, (one, other) => usualKey(one.terms) === usualKey(other.terms))
    .sort((one, other) => Number(Boolean(one.terms.name)) - Number(Boolean(other.terms.name)))
    .map((offer) => ({
      ...offer,
      label: offer.terms.name ? gameName(offer.terms) : say(offer.terms.game),
    }));
  return games.map((game) => {
    const hasTwin = games.some((other) => other !== game && other.label === game.label);
    return { ...game, about: hasTwin ? say(`about-${game.terms.game}`) : "" };
  });
}
