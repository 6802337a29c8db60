// Everyone adds up their own points over a match, as in scoring/games/totals/match.py.
import { same } from "../../table/session/edits.js";
import { apportion, exact, hundredths, sum } from "../../table/session/points.js";
import { movesOf, Refusal } from "../../table/session/scoring.js";
import { scoresIn, withScores } from "../../table/session/typed-scores.js";

/** @typedef {{ best: string, target: number | null, pays: string }} Scoring */
/** @typedef {{ scoring: Scoring, totals: [string, number][], is_over: boolean }} Match */

/** @type {Scoring} */
export const USUAL = { best: "highest", target: null, pays: "difference" };

/** @param {Terms} terms @returns {Scoring} */
export const scoringOf = ({ rules }) => ({ ...USUAL, ...rules });

/** @param {Scoring} scoring @param {[string, number][]} scores */
export function leadersOf({ best }, scores) {
  const leading = (best === "lowest" ? Math.min : Math.max)(...scores.map(([, points]) => points));
  return scores.filter(([, points]) => points === leading).map(([player]) => player);
}

/** The last one, over or not, unless it was scored in another way. @param {Terms} terms @param {any} memory @returns {Match} */
export function matchIn(terms, memory) {
  const scoring = scoringOf(terms);
  return same(scoring, memory.scoring) ? memory : { scoring, totals: [], is_over: false };
}

/** @param {Match} match @param {Round} round @returns {Match} */
function after({ scoring, totals: before, is_over }, round) {
  const totals = new Map(is_over ? [] : before);
  for (const [player, points] of scoresIn(round))
    totals.set(player, exact((totals.get(player) ?? 0) + points));
  const isReached = Math.max(...totals.values()) >= (scoring.target ?? Infinity);
  return { scoring, totals: [...totals], is_over: isReached || movesOf(round).length > 0 };
}

/** @param {Match} match @param {Round} round @param {string[]} winners @param {string[]} roster */
function moneyFor({ scoring, totals }, round, winners, roster) {
  const stake = BigInt(round.terms.stake);
  if (scoring.pays === "difference") {
    const [count, everyone] = [round.seats.length, hundredths(sum(round.entered))];
    const each = scoring.best === "lowest" ? -stake : stake;
    /** @type {[string, bigint][]} */
    const shares = [...scoresIn(round)].map(([player, points]) => [
      player,
      each * BigInt(count * hundredths(points) - everyone),
    ]);
    return apportion(shares, 100n, roster);
  }
  if (!winners.length) return new Map();
  /** @type {[string, bigint][]} */
  const shares = totals.map(([player]) => [
    player,
    stake * BigInt((winners.includes(player) ? totals.length : 0) - winners.length),
  ]);
  return apportion(shares, BigInt(winners.length), roster);
}

/** @param {any} data @returns {Scorer} */
export const makeScorer = (data) => ({
  mostSeats: data.most_seats,
  shapes: ["ends_match"],
  best: (terms) => scoringOf(terms).best,
  score(round, memory, roster) {
    const points = scoresIn(round);
    if (movesOf(round).length > Math.min(round.entered.length, 1))
      throw new Refusal("changes-nothing");
    if (!round.entered.length) return { points, winners: [], isOver: false, memory };
    const match = after(matchIn(round.terms, memory), round);
    const leaders = leadersOf(match.scoring, [...points]);
    const matchWinners = match.is_over ? leadersOf(match.scoring, match.totals) : [];
    return {
      points,
      money: moneyFor(match, round, matchWinners, roster),
      winners: leaders.length < points.size ? leaders : [],
      matchWinners,
      isOver: true,
      memory: match,
    };
  },
  taps: { scores: (round, tap) => withScores(data, round, tap) },
});
