// A session's result and who pays whom, as this device knows them.
import { isGathered } from "../device/gathering.js";
import { paymentsIn, queue } from "../device/store.js";
import { say } from "../drawing/fill.js";
import { money } from "../drawing/format.js";
import { withCash } from "../session/edits.js";
import { hundredths } from "../session/points.js";
import { gameOf, moneyOf, pointsOf } from "../session/scoring.js";
import { settle, settleThrough } from "../session/transfers.js";

/** @typedef {import("../session/transfers.js").Balances} Balances */
/**
 * One that is paid has a `key`: its payment's, if that is this device's and may be unsent.
 * @typedef {import("../session/transfers.js").Transfer & { key?: string }} Line
 */
/**
 * In money, or else in points. `owed` is what is left of `won` after payments and costs.
 * @typedef {{ player: string, points: number, matches: number, won: number, owed: number }} Result
 */
/** @typedef {{ results: Result[], lines: Line[], isMixed: boolean, best: string }} Settlement */

/** With sixteen players a plan is too slow to work out at every drawing. @type {Map<string, Line[]>} */
const planned = new Map();

/**
 * The ledger's for as long as it clears the balances, or else the one that the ledger would make.
 * @param {Session} session @param {Balances} balances @returns {Line[]}
 */
function planOf(session, balances) {
  const { plan = [], is_carried, ended, host } = session;
  if (isGathered(session)) return [];
  const due = plan.filter(({ is_paid }) => !is_paid);
  /** @param {string} player */
  const mayHaveLine = (player) => player === host || new Map(balances).get(player);
  const isTrue = due.every(({ payer, payee }) => mayHaveLine(payer) && mayHaveLine(payee));
  if (isTrue && after(balances, due).every(([, left]) => !left))
    return plan.map((line) => ({ ...line, key: line.is_paid ? "ledger" : undefined }));
  // The ledger nets the rest as soon as it hears that the session has ended.
  if (is_carried && ended) return [];
  if (host) return settleThrough(host, balances);
  const of = JSON.stringify(balances);
  if (!planned.has(of)) planned.set(of, settle(balances));
  return planned.get(of) ?? [];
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
 * The plan stays as it was while its lines are paid. A payment that is no line of it was made
 * before the balances changed, so it comes first and the plan is for the rest.
 * @param {Session} session @param {Balances} balances @param {Command[]} payments @returns {Line[]}
 */
function linesOf(session, balances, payments) {
  const lines = planOf(session, balances).map((line) => {
    const paid = payments.find(
      ({ payer, payee, amount }) =>
        payer === line.payer && payee === line.payee && amount === line.amount,
    );
    return { ...line, key: line.key ?? paid?.key };
  });
  if (payments.every((paid) => lines.some(({ key }) => key === paid.key))) return lines;
  const [{ payer, payee, amount, key }, ...later] = payments;
  const first = { payer, payee, amount, key };
  return [first, ...linesOf(session, after(balances, [first]), later)];
}

/** @param {Session} session @param {Balances} balances @param {Command[]} unsent */
function transfersOf(session, balances, unsent) {
  const { marks = [] } = session;
  const payments = [...marks, ...unsent];
  return linesOf(session, after(balances, marks, -1), payments);
}

/** @param {Board} board @returns {Settlement} */
export function settlementOf({ session, open, tally: { totals }, terms }) {
  // Cash for chips that are still on the table is not owed back.
  const besides = new Map(
    withCash(session.besides, open && !session.voided ? [open.round] : [], -1),
  );
  const isMixed = new Set(totals.map(({ game }) => game)).size > 1;
  // After a change of game, the new one may have no points yet.
  const game = isMixed || !totals.length ? gameOf(terms) : totals[0].game;
  const played = [...new Set([...session.roster, ...besides.keys()])].map((player) => {
    const points = pointsOf(totals, player, game);
    const matches = totals.find((one) => one.player === player && one.game === game)?.matches ?? 0;
    return { player, points, matches, won: session.currency ? moneyOf(totals, player) : points };
  });
  // Points of different games are never added together, so nobody pays for them.
  const best = (!isMixed && totals[0]?.best) || "";
  const counts = !session.voided && (session.currency || !(isMixed || best));
  const inUnits = session.currency ? Number : hundredths;
  /** @type {Balances} */
  const balances = played.map(({ player, won }) => [
    player,
    (counts ? inUnits(won) : 0) + (besides.get(player) ?? 0),
  ]);
  const unsent = paymentsIn(queue(session.uid));
  const owed = new Map(after(balances, unsent));
  const results = played
    .map((one) => ({ ...one, owed: owed.get(one.player) ?? 0 }))
    .sort((one, other) =>
      best && !session.currency
        ? other.matches - one.matches || (other.won - one.won) * (best === "lowest" ? -1 : 1)
        : other.won - one.won,
    );
  return { results, lines: transfersOf(session, balances, unsent), isMixed, best };
}

/** With no currency, a line is in hundredths of a point. @param {Line} line @param {Session} session */
export const amountOf = ({ amount }, { currency }) =>
  currency ? money(amount, currency) : say("points", { count: amount / 100, points: amount / 100 });

/** What the transfers alone do not say. @param {Session} session @param {Settlement} settlement */
export function notesOf(session, { lines }) {
  if (isGathered(session)) return [say("with-gathering")];
  const isOwed = lines.some(({ key }) => !key);
  const notes = [
    session.voided && "night-voided",
    isOwed && !session.currency && "pays-in-points",
    session.is_carried && "rest-netted",
    !isOwed && !session.is_carried && "all-paid",
  ];
  return notes.flatMap((name) => (name ? say(name) : []));
}
