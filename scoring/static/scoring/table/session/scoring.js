// A session's totals, from the rounds that the device holds. Like all of session/, it touches no page.

import { keyOf } from "./names.js";
import { atStake, exact, sum } from "./points.js";

/** Each game's scorer, by the game's key. @type {Map<string, Scorer<any>>} */
export const scorers = new Map();

/** A tap that cannot be made. Its message is the name of a sentence in the page. */
export class Refusal extends Error {
  /** @param {string} sentence @param {Values} values */
  constructor(sentence, values = {}) {
    super(sentence);
    this.values = values;
  }
}

/** @param {Terms} terms */
export const scorerOf = (terms) => /** @type {Scorer} */ (scorers.get(terms.game));

/** Points of different games are never added together. @param {Terms} terms */
export const gameOf = (terms) => (terms.name ? `${terms.game}:${keyOf(terms.name)}` : terms.game);

/** @param {Terms} terms */
export const isInMoney = (terms) => scorerOf(terms).isInMoney?.(terms) ?? false;

/** "highest" or "lowest" where points only count up, and else "". @param {Terms} terms */
export const bestOf = (terms) => scorerOf(terms).best?.(terms) ?? "";

/** @param {Round} round */
export const movesOf = (round) => round.moves ?? [];

/** @param {Round} round */
export const isTouched = (round) =>
  round.entered.length + movesOf(round).length > 0 ||
  [...round.wins, ...round.incidents].some((fact) => !fact.voided);

/** Rounds are never changed in place, so a tap scores only those that it replaced. */
const scoredBefore = new WeakMap();

/** @param {Session} session @returns {ScoredRound[]} */
export function scoreRounds(session) {
  let tally = session.brought;
  return session.rounds.map((round, offset) => {
    let scored = scoredBefore.get(round);
    if (scored?.before !== tally) {
      scored = scoreRound(round, tally, session.roster);
      scoredBefore.set(round, scored);
    }
    tally = scored.after;
    return { ...scored, number: session.first + offset };
  });
}

/** What a game remembers from its round just before. @param {Terms} terms @param {Tally} before */
export const memoryFor = (terms, before) => (gameOf(terms) === before.game ? before.memory : {});

/** @param {Round} round @param {Tally} before @param {string[]} roster */
function scoreRound(round, before, roster) {
  if (round.voided) return { round, score: null, money: new Map(), before, after: before };
  const { terms } = round;
  const [game, best] = [gameOf(terms), bestOf(terms)];
  const score = scorerOf(terms).score(round, memoryFor(terms, before), roster);
  const money = score.money ?? atStake(score.points, terms.stake, roster);
  const totals = before.totals.map((total) => ({ ...total }));
  for (const player of new Set([...round.seats, ...money.keys()])) {
    let total = totals.find((one) => one.player === player && one.game === game);
    if (!total) {
      total = { player, game, points: 0, money: 0 };
      totals.push(total);
    }
    total.points = exact(total.points + (score.points.get(player) ?? 0));
    total.money += money.get(player) ?? 0;
    if (best) total.best = best;
    if (score.matchWinners?.includes(player)) total.matches = (total.matches ?? 0) + 1;
  }
  return { round, score, money, before, after: { totals, game, memory: score.memory } };
}

/** @param {Session} session @returns {Board} */
export function boardOf(session) {
  const rounds = scoreRounds(session);
  const last = rounds.at(-1);
  return {
    session,
    rounds,
    open: session.ended || session.voided ? null : (last ?? null),
    terms: last?.round.terms ?? session.opening_terms,
    tally: last?.after ?? session.brought,
    lastStep: session.undo.at(-1),
  };
}

/** @param {Total[]} totals @param {string} player */
export const moneyOf = (totals, player) =>
  sum(totals.filter((one) => one.player === player).map((one) => one.money));

/** @param {Total[]} totals @param {string} player @param {string} game */
export const pointsOf = (totals, player, game) =>
  totals.find((one) => one.player === player && one.game === game)?.points ?? 0;
