// The race of totals, as values for the "chart" template.
import { lookOf } from "./looks.js";

const [WIDTH, HEIGHT, MARGIN] = [300, 150, 6];
const MOST_STEPS = 40;

/**
 * @param {Session} session @param {string[]} players
 * @param {{ number: number, totals: Total[] }[]} steps The totals after each round, from round 0.
 * @param {(totals: Total[], player: string) => number} figureOf
 */
export function chartOf(session, players, steps, figureOf) {
  const stride = Math.ceil(steps.length / MOST_STEPS);
  const shown = steps.filter((_, place) => place % stride === 0 || place === steps.length - 1);
  const series = players.map((player) => shown.map(({ totals }) => figureOf(totals, player)));
  const [low, high] = [Math.min(0, ...series.flat()), Math.max(0, ...series.flat())];
  const lastNumber = steps.at(-1)?.number || 1;
  /** @param {number} value */
  const y = (value) => {
    const share = high === low ? 0.5 : (high - value) / (high - low);
    return Math.round(MARGIN + share * (HEIGHT - 2 * MARGIN));
  };
  /** @param {number} value @param {number} place */
  const point = (value, place) =>
    `${Math.round((shown[place].number * WIDTH) / lastNumber)},${y(value)}`;
  return {
    zero: y(0),
    lines: players.map((player, place) => ({
      ...lookOf(player, session),
      points: series[place].map(point).join(" "),
    })),
  };
}
