// Numbers, money, times and names as the screens write them. The patterns come from the server.

import { keyOf, nameOf } from "../session/names.js";
import { bestOf, isInMoney } from "../session/scoring.js";
import { pageData, say } from "./fill.js";

/**
 * @type {{ group: string, point: string, patterns: Record<string, string>,
 *   decimals: Record<string, number> }}
 */
const MONEY = pageData("money-formats");
const LANGUAGE = document.documentElement.lang;
/** Not `Intl`, which has no Khmer in some browsers. @type {{ pattern: string, months: string[] }} */
const DATES = pageData("date-formats");
/** A letter with its marks, and with what the Khmer subscript sign or a joiner ties to it. */
const CLUSTER = /\P{M}(?:[\u17d2]\P{M}|\u200d\P{M}|\p{M})*/gu;
const WIDE = /^[\u1780-\u17ff\u2e80-\ud7a3\uff00-\uff60\p{Extended_Pictographic}]/u;

/** @param {number} number */
const sign = (number) => (number > 0 ? "+" : number < 0 ? "−" : "");

/** @param {number} points */
export const signed = (points) => sign(points) + Math.abs(points);

/** @param {number} number */
export const tone = (number) => (number > 0 ? "gain" : number < 0 ? "loss" : "");

/** @param {string} currency */
export const decimalsOf = (currency) => MONEY.decimals[currency] ?? 2;

/** The whole and the fractional digits. @param {number} amount @param {string} currency */
export function digitsOf(amount, currency) {
  const decimals = decimalsOf(currency);
  const digits = String(Math.abs(amount)).padStart(decimals + 1, "0");
  return decimals ? [digits.slice(0, -decimals), digits.slice(-decimals)] : [digits];
}

/** Without its sign. @param {number} amount In smallest units. @param {string} currency */
export function money(amount, currency) {
  const [whole, ...fraction] = digitsOf(amount, currency);
  const figure = [whole.replace(/\B(?=(\d{3})+$)/g, MONEY.group), ...fraction].join(MONEY.point);
  return (MONEY.patterns[currency] ?? `#\u00a0${currency}`).replace("#", figure);
}

/** @param {number} amount @param {string} currency */
export const signedMoney = (amount, currency) => sign(amount) + money(amount, currency);

/** Points that only count up are no gain, and have no plus. @param {number} points @param {string} best */
export const plain = (points, best) => (best ? signed(points).replace("+", "") : signed(points));

/** @type {{ terms: Terms, label: string, keys: string[], way: string }[]} */
export const READY_MADE = pageData("ready-made");

/** The ready-made game that has this name in any language. @param {string} name */
export const readyMade = (name) => READY_MADE.find(({ keys }) => keys.includes(keyOf(name)));

/** Of a game that the table has named. @param {Terms} terms */
export const gameName = ({ name }) => shorten(readyMade(name)?.label ?? name, 24);

/** @param {number} points @param {Terms} terms @param {string} currency */
export const score = (points, terms, currency) =>
  isInMoney(terms) ? signedMoney(points, currency) : plain(points, bestOf(terms));

/** @param {Terms} terms @param {string} currency */
export function stakeInWords(terms, currency) {
  if (!currency) return say("points-only");
  return isInMoney(terms)
    ? say("in-money")
    : say("a-point", { amount: money(terms.stake, currency) });
}

/** @param {Date} date */
export function day(date) {
  const [month, year] = [date.getMonth(), date.getFullYear()];
  /** @type {Values} */
  const fields = { y: year, MMM: DATES.months[month], M: month + 1, d: date.getDate() };
  return DATES.pattern.replace(/y|MMM|M|d/g, (field) => fields[field]);
}

/** @param {string} moment */
export function dayAndClock(moment) {
  const date = new Date(moment);
  return `${day(date)} ${date.toTimeString().slice(0, 5)}`;
}

/** @param {string[]} names */
export const listed = (names) => names.join(LANGUAGE.startsWith("zh") ? "、" : ", ");

/** @param {Session | OtherTable} session */
export const sessionName = ({ name, id }) =>
  name || (id ? say("table", { number: id }) : say("new-table"));

/**
 * With its day, unless that is today. The day goes first, since a heading's end can be cut.
 * @param {Session} session
 */
export function datedName(session) {
  // Watchers are not told the day.
  if (!session.started_at) return sessionName(session);
  const played = day(new Date(session.started_at));
  return played === day(new Date()) ? sessionName(session) : `${played} · ${sessionName(session)}`;
}

/** @param {string} name @returns {string[]} */
export const clustersOf = (name) => name.match(CLUSTER) ?? [];

/** Roughly how many Latin letters wide it is. @param {string} name */
export const widthOf = (name) =>
  clustersOf(name).reduce((width, cluster) => width + (WIDE.test(cluster) ? 2 : 1), 0);

/** @param {string[]} clusters @param {number} room */
function fitting(clusters, room) {
  let width = 0;
  return clusters.filter((cluster, place) => {
    width += widthOf(cluster);
    return width <= room || place === 0;
  });
}

/**
 * Its start or, where one of `others` starts alike, the part in which it differs.
 * @param {string} name @param {number} room @param {string[]} others
 */
function cut(name, room, others) {
  if (widthOf(name) <= room) return name;
  const clusters = clustersOf(name);
  const differsAt = others
    .filter((other) => other !== name)
    .map((other) => clustersOf(other))
    .map((other) => [...clusters, ""].findIndex((cluster, place) => cluster !== other[place]));
  const start = fitting(clusters, room - 1);
  const from = Math.max(0, ...differsAt);
  if (from < start.length) return `${start.join("").trimEnd()}…`;
  const end = fitting([...clusters].reverse(), room - 1).reverse();
  if (clusters.length - end.length <= from) return `…${end.join("").trimStart()}`;
  return `…${fitting(clusters.slice(from), room - 2).join("")}…`;
}

/**
 * A name within `room` letters' width; or whole, if it would then read like one of `others`.
 * @param {string} name @param {number} room @param {string[]} others
 */
export function shorten(name, room, others = []) {
  const short = cut(name, room, others);
  const readsAlike = (/** @type {string} */ other) =>
    other !== name && cut(other, room, [name, ...others]) === short;
  return short !== name && others.some(readsAlike) ? name : short;
}

/** A player's name, shortened. @param {string} player @param {number} room @param {string[]} others */
export const shortName = (player, room, others = []) =>
  shorten(nameOf(player), room, others.map(nameOf));
