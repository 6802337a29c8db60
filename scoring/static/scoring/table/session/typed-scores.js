// What the games share whose round is a typed score for each seat.
import { Refusal } from "./scoring.js";

/** @param {any} data @param {Terms} terms */
export const mostScore = (data, { stake }) => Math.floor(data.most_score / (stake || 1));

/** @param {any} data @param {Round} round @param {Tap} tap @returns {Round} */
export function withScores(data, round, { scores }) {
  /** @type {Map<string, number>} */
  const typed = new Map(scores);
  const entered = round.seats.map((player) => typed.get(player) ?? Number.NaN);
  if (typed.size !== entered.length || entered.some(Number.isNaN)) throw new Refusal("other-seats");
  if (entered.some((one) => Math.abs(one) > mostScore(data, round.terms)))
    throw new Refusal("too-large");
  return { ...round, entered };
}

/** @param {Round} round @returns {Map<string, number>} */
export const scoresIn = ({ seats, entered }) =>
  new Map(seats.map((player, place) => [player, entered[place] ?? 0]));
