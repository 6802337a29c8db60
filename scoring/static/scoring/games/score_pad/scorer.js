// A round is the points or the money that the table enters, which add up to zero.
import { sum } from "../../table/session/points.js";
import { Refusal } from "../../table/session/scoring.js";
import { scoresIn, withScores } from "../../table/session/typed-scores.js";

/** Terms that do not say are from when a stake of one smallest unit stood for money. @param {Terms} terms */
const isInMoney = ({ rules, stake }) => rules.in_money ?? stake === 1;

/** @param {any} data @returns {Scorer} */
export const makeScorer = (data) => ({
  mostSeats: data.most_seats,
  isInMoney,
  atStake(terms, stake) {
    const { in_money: _, ...rules } = terms.rules;
    return { ...terms, stake, rules: stake === 1 ? { ...rules, in_money: false } : rules };
  },
  score(round) {
    const { seats, entered, terms } = round;
    const best = Math.max(...entered);
    return {
      points: scoresIn(terms.rules.in_money ? { ...round, entered: [] } : round),
      ...(terms.rules.in_money && { money: scoresIn(round) }),
      winners: seats.filter((_, place) => best > 0 && entered[place] === best),
      isOver: entered.length > 0,
      memory: {},
    };
  },
  taps: {
    scores(round, tap) {
      const [scored, { terms }, { payouts }] = [withScores(data, round, tap), round, tap];
      const isWhole = !isInMoney(terms) || scored.entered.every(Number.isInteger);
      if (sum(scored.entered) !== 0 || !isWhole) throw new Refusal("other-seats");
      return {
        ...scored,
        terms: payouts ? { ...terms, rules: { ...terms.rules, payouts } } : terms,
      };
    },
  },
});
