// What the table says about a round of make ten.
import { gameScreens } from "../../table/drawing/board.js";
import { pageData, say } from "../../table/drawing/fill.js";
import { shortName, signed } from "../../table/drawing/format.js";
import { scorers } from "../../table/session/scoring.js";
import { handValue, makeScorer, rulesOf } from "./scorer.js";

export const GAME = "make-ten";
export const data = pageData(`data-${GAME}`);

/** @typedef {import("./scorer.js").Score} Score */

/** The preset whose switches these are, if any. @param {Values} rules */
export const presetOf = (rules) =>
  data.presets.find((/** @type {Values} */ { sets }) =>
    Object.keys(sets).every((name) => rules[name] === sets[name]),
  );

/** @param {Board} board @param {Tap} tap @returns {Score | undefined} */
const scoreOf = ({ session, rounds }, { round = 0 }) => rounds[round - session.first]?.score;

/** The win that a tap names. @param {Board} board @param {Tap} tap */
export const payoutOf = (board, tap) =>
  scoreOf(board, tap)?.payouts?.find(({ win }) => win.player === tap.player);

/**
 * What a player's next win would be worth.
 * @param {ScoredRound<Score>} open @param {string} player @param {Values} win
 */
export function nextValue({ round, score, before }, player, win) {
  const inARow = !score?.winners.length && before.memory.first_winner === player;
  return handValue(data, round.terms, win, { inARow, byDealer: player === round.dealer });
}

/** @param {ScoredRound<Score>} open @param {string} player */
function streakTag({ round, score, before }, player) {
  const { first_winner, run } = score?.winners.length ? score.memory : before.memory;
  if (first_winner !== player) return [];
  if (run > 1) return [{ text: say("in-a-row", { count: run }), look: "hot" }];
  const [plain, streak] = [false, true].map((inARow) =>
    handValue(data, round.terms, { red: 1 }, { inARow, byDealer: false }),
  );
  const doubles = plain?.points !== streak?.points && !score?.winners.length;
  return doubles ? [{ text: say("next-win-doubles"), look: "hot" }] : [];
}

/** @param {Tap} tap @param {Board} board @returns {Description} */
function describeWin(tap, board) {
  const player = shortName(tap.player, 20, board.session.roster);
  const label =
    tap.kind === "win"
      ? say("win-of", { player: shortName(tap.player, 12, board.session.roster) })
      : say("self-drawn");
  const payout = payoutOf(board, tap);
  if (!payout) return { label, sentence: label, short: label };
  const { value, payers } = payout;
  const changes = new Map(payers.map((payer) => [payer, -value.points]));
  changes.set(tap.player, value.points * payers.length);
  const sentence = `${player} · ${value.lines[payers.length - 1]}`;
  return { label, sentence, short: say("win-in-short", { player, hand: value.hand }), changes };
}

/** @param {Tap} tap @param {Board} board @returns {Description} */
function describePenalty(tap, board) {
  const { others = [] } = scoreOf(board, tap)?.outcomes?.at(-1) ?? {};
  const changes = new Map(others.map((other) => [other, tap.points]));
  changes.set(tap.player, -tap.points * others.length);
  const player = shortName(tap.player, 20, board.session.roster);
  const short = say("pays-penalty", { player, points: tap.points });
  return {
    label: say("penalty"),
    sentence: `${short} = ${signed(-tap.points * others.length)}`,
    short,
    changes,
  };
}

scorers.set(GAME, makeScorer(data));
gameScreens.set(GAME, {
  title(terms) {
    const rules = rulesOf(data, terms);
    const variant = data.presets.find(
      (/** @type {Values} */ { key }) => key === rules.variant,
    ).name;
    return `${say("make-ten")} · ${presetOf(rules)?.name ?? say("variant-changed", { variant })}`;
  },
  summary(terms) {
    const rules = rulesOf(data, terms);
    const { sets } =
      presetOf(rules) ??
      data.presets.find((/** @type {Values} */ { key }) => key === rules.variant);
    /** @param {Values} setting */
    const standsOut = ({ key }) =>
      key === "play" || rules[key] !== (sets[key] ?? data.usual_rules[key]);
    /** @param {Values} setting */
    const inWords = ({ key, choices, words }) => words[choices.indexOf(rules[key])];
    return data.settings.filter(standsOut).map(inWords).join(" · ");
  },
  centre({ open, terms, session }) {
    const { round, score } = /** @type {ScoredRound<Score>} */ (open);
    const player = shortName(score?.drawsNext ?? round.dealer ?? "", 14, session.roster);
    const isClockwise = rulesOf(data, terms).direction === "clockwise";
    return {
      prompt: say("tap-winner"),
      hint: say(score?.drawsNext ? "draws-next" : "deals-cards", { player, dealer: player }),
      arrow: isClockwise ? "↻" : "↺",
      direction: say(isClockwise ? "clockwise" : "anticlockwise"),
    };
  },
  seat(board, player) {
    const open = /** @type {ScoredRound<Score>} */ (board.open);
    const { stillIn, payouts, drawsNext } = /** @type {Score} */ (open.score);
    const payout = payouts.find(({ win }) => win.player === player);
    const isOut = !stillIn.includes(player);
    const tags = [];
    if (payout)
      tags.push({ text: say("won-from-each", { points: payout.value.points }), look: "" });
    else if (isOut) tags.push({ text: say("has-left"), look: "" });
    else if (player === drawsNext) tags.push({ text: say("draws-next-tag"), look: "gold" });
    else if (player === open.round.dealer) tags.push({ text: say("dealer"), look: "gold" });
    return { isOut, tags: [...tags, ...streakTag(open, player)] };
  },
  describe(tap, board) {
    const { kind, round } = tap;
    if (kind === "win" || kind === "self_drawn") return describeWin(tap, board);
    if (kind === "penalty") return describePenalty(tap, board);
    if (kind === "ran_out")
      return {
        label: say("ran-out"),
        sentence: say("ran-out-in", { round }),
        short: say("ran-out"),
      };
    if (kind !== "left") return undefined;
    const sentence = say("left-round", {
      player: shortName(tap.player, 20, board.session.roster),
      round,
    });
    return { label: say("has-left"), sentence, short: sentence };
  },
});
