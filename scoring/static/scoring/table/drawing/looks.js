// A player's colour and initial, by the rules of scoring/formatting/looks.py.
import { colours, nameOf } from "../session/names.js";
import { clustersOf } from "./format.js";

const COLOURS = 12;

/** @typedef {{ roster: string[], colours?: OwnColour[] }} Company Those who are shown together. */

/** @param {string} name */
const initialOf = (name) =>
  (clustersOf(name).find((one) => /^[\p{L}\p{N}]/u.test(one)) ?? [...name][0] ?? "").toUpperCase();

/**
 * Oldest player first. A newcomer has the colour that the ledger is likely to give.
 * @param {Company} company @returns {OwnColour[]}
 */
function ownColours({ roster, colours: stored = [] }) {
  const known = new Map([...colours, ...stored.map((own) => /** @type {const} */ ([own[0], own]))]);
  let newest = Math.max(0, ...[...known.values()].map(([, , id]) => id));
  /** @param {string} player @returns {OwnColour} */
  const own = (player) => known.get(player) ?? [player, newest % COLOURS, ++newest];
  return roster.map(own).sort((one, other) => one[2] - other[2]);
}

/** @type {WeakMap<Company, Map<string, number>>} */
const dealt = new WeakMap();

/** Their own, unless someone who joined earlier has it. @param {Company} company */
function dealColours(company) {
  const own = ownColours(company);
  const free = [...Array(COLOURS).keys()].filter((one) => !own.some(([, used]) => used === one));
  /** @type {Map<string, number>} */
  const given = new Map();
  for (const [player, colour] of own) {
    given.set(player, [...given.values()].includes(colour) ? (free.shift() ?? colour) : colour);
  }
  dealt.set(company, given);
  return given;
}

/** @param {string} player @param {Company} company */
export function lookOf(player, company) {
  const colour = (dealt.get(company) ?? dealColours(company)).get(player) ?? 0;
  return { colour: `colour-${colour}`, initial: initialOf(nameOf(player)) };
}
