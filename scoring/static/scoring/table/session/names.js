// Players' names, and typed ones, which are read as scoring/base/names.py reads them.

/** The latest name that this device has heard for each uid. @type {Map<string, string>} */
export const directory = new Map();

/** Likewise, their colours. @type {Map<string, OwnColour>} */
export const colours = new Map();

/** @param {string} player */
export const nameOf = (player) => directory.get(player) ?? player;

const UNSEEN = /[\u00ad\u200b-\u200f\u2060\ufeff]/g;
const CONTROL = /[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** @param {string} typed */
export const tidy = (typed) => typed.replace(/\s+/g, " ").replace(CONTROL, "").trim().normalize();

/** Two names with the same key are the same player. @param {string} name */
export const keyOf = (name) =>
  tidy(name.replace(UNSEEN, "")).toUpperCase().toLowerCase().normalize();

/**
 * Whether one letter added, dropped or changed makes one into the other.
 * @param {string} one @param {string} other
 */
function differByOne(one, other) {
  let start = 0;
  while (start < one.length && one[start] === other[start]) start += 1;
  const [rest, otherRest] = [one.slice(start), other.slice(start)];
  return [rest, rest.slice(1)].some((end) => end === otherRest || end === otherRest.slice(1));
}

/** Known players whom a typed name may mean. @param {string} typed @param {string[]} known */
export function lookalikes(typed, known) {
  const key = keyOf(typed);
  if (key.length < 2 || known.some((name) => keyOf(name) === key)) return [];
  const isClose = (/** @type {string} */ other) =>
    other.startsWith(key) || (key.length > 2 && differByOne(key, other));
  return known.filter((name) => isClose(keyOf(name))).slice(0, 3);
}
