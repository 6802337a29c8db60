// A night's result and who pays whom, as this device knows them.
import { paymentsIn, queue } from "../device/store.js";
import { say } from "../drawing/fill.js";
import { money } from "../drawing/format.js";
import { hundredths } from "../night/points.js";
import { gameOf, moneyOf, pointsOf } from "../night/scoring.js";
import { settle } from "../night/transfers.js";

/** @typedef {import("../night/transfers.js").Balances} Balances */
/**
 * One that is paid has its payment's `key`.
 * @typedef {import("../night/transfers.js").Transfer & { key?: string }} Line
 */
/**
 * In money, or else in points. `owed` is what is left of `won` after payments and costs.
 * @typedef {{ player: string, points: number, matches: number, won: number, owed: number }} Result
 */
/** @typedef {{ results: Result[], lines: Line[], isMixed: boolean, best: string }} Settlement */

/** The payments that this page has shown, by key. @type {Map<string, Command>} */
const marked = new Map();
/** The last plan. With sixteen players it is too slow to work out at every drawing. */
let planned = { of: "", lines: settle([]) };

/** @param {Balances} balances */
function planOf(balances) {
  const of = JSON.stringify(balances);
  if (of !== planned.of) planned = { of, lines: settle(balances) };
  return planned.lines;
}

/** @param {Balances} balances @param {Values[]} payments @returns {Balances} */
function after(balances, payments, sign = 1) {
  const left = new Map(balances);
  for (const { payer, payee, amount } of payments) {
    left.set(payer, (left.get(payer) ?? 0) + sign * amount);
    left.set(payee, (left.get(payee) ?? 0) - sign * amount);
  }
  return [...left];
}

/**
 * The plan, if each payment is one of its lines.
 * @param {Balances} balances @param {Command[]} payments
 */
function planWith(balances, payments) {
  const lines = planOf(balances).map((line) => {
    const paid = payments.find(
      ({ payer, payee, amount }) =>
        payer === line.payer && payee === line.payee && amount === line.amount,
    );
    return { ...line, key: paid?.key };
  });
  return lines.filter(({ key }) => key).length === payments.length ? lines : null;
}

/**
 * The plan stays as it was while its lines are paid, and changes only if the balances do. A paid
 * line stays once it is in the ledger too, or the next one would move under the finger.
 * @param {string} uid @param {Balances} balances @param {Command[]} unsent @returns {Line[]}
 */
function linesOf(uid, balances, unsent) {
  for (const { kind, target } of queue(uid)) if (kind === "unpay") marked.delete(target);
  for (const payment of unsent) marked.set(payment.key, payment);
  const own = [...marked.values()].filter(({ night }) => night === uid);
  const landed = own.filter((payment) => !unsent.includes(payment));
  const asItWas = planWith(after(balances, landed, -1), own);
  if (asItWas) return asItWas;
  for (const { key } of landed) marked.delete(key);
  const paid = unsent.map(({ payer, payee, amount, key }) => ({ payer, payee, amount, key }));
  return planWith(balances, unsent) ?? [...paid, ...settle(after(balances, unsent))];
}

/** @param {Board} board @returns {Settlement} */
export function settlementOf({ night, tally: { totals }, terms }) {
  const besides = new Map(night.besides);
  const isMixed = new Set(totals.map(({ game }) => game)).size > 1;
  // After a change of game, the new one may have no points yet.
  const game = isMixed || !totals.length ? gameOf(terms) : totals[0].game;
  const played = [...new Set([...night.roster, ...besides.keys()])].map((player) => {
    const points = pointsOf(totals, player, game);
    const matches = totals.find((one) => one.player === player && one.game === game)?.matches ?? 0;
    return { player, points, matches, won: night.currency ? moneyOf(totals, player) : points };
  });
  // Points of different games are never added together, so nobody pays for them.
  const best = (!isMixed && totals[0]?.best) || "";
  const counts = !night.voided && (night.currency || !(isMixed || best));
  const inUnits = night.currency ? Number : hundredths;
  /** @type {Balances} */
  const balances = played.map(({ player, won }) => [
    player,
    (counts ? inUnits(won) : 0) + (besides.get(player) ?? 0),
  ]);
  const unsent = paymentsIn(queue(night.uid));
  const owed = new Map(after(balances, unsent));
  const results = played
    .map((one) => ({ ...one, owed: owed.get(one.player) ?? 0 }))
    .sort((one, other) =>
      best && !night.currency
        ? other.matches - one.matches || (other.won - one.won) * (best === "lowest" ? -1 : 1)
        : other.won - one.won,
    );
  return { results, lines: linesOf(night.uid, balances, unsent), isMixed, best };
}

/** With no currency, a line is in hundredths of a point. @param {Line} line @param {Night} night */
export const amountOf = ({ amount }, { currency }) =>
  currency ? money(amount, currency) : say("points", { count: amount / 100, points: amount / 100 });

/** What the transfers alone do not say. @param {Night} night @param {Settlement} settlement */
export function notesOf(night, { lines }) {
  const isOwed = lines.some(({ key }) => !key);
  const notes = [
    night.voided && "night-voided",
    isOwed && !night.currency && "pays-in-points",
    night.is_carried && "rest-netted",
    !isOwed && !night.is_carried && "all-paid",
  ];
  return notes.flatMap((name) => (name ? say(name) : []));
}
