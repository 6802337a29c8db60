// What the table says about a sitting.
import { gameScreens } from "../../table/drawing/board.js";
import { pageData, say } from "../../table/drawing/fill.js";
import * as format from "../../table/drawing/format.js";
import { memoryFor, movesOf, scorers } from "../../table/session/scoring.js";
import { makeScorer, netOf, sittingOf } from "./scorer.js";

export const GAME = "buy-ins";
export const data = pageData(`data-${GAME}`);

const WIDEST_SENTENCE = 56;

/** @param {Board} board @returns {Move} */
export const everyoneBuysIn = ({ open, terms }) => ({
  kind: "buy_in",
  players: open?.round.seats ?? [],
  amount: terms.rules.buy_in,
});

/**
 * Everyone starts with the usual buy-in. It is stored with the first move, so that until then the
 * seats and the game can still be changed, and the session can end with nothing played.
 * @param {Board} board
 */
export function openingMoves(board) {
  const { open, terms } = board;
  const isFirst = open && !movesOf(open.round).length && !memoryFor(terms, open.before).has_played;
  return isFirst && terms.rules.buy_in ? [everyoneBuysIn(board)] : [];
}

/** @param {Board} board */
export function sittingNow(board) {
  const { round } = /** @type {ScoredRound} */ (board.open);
  return sittingOf(round.seats, [...openingMoves(board), ...movesOf(round)]);
}

/** Such as "$20", and "$35.50". @param {number} amount @param {Session} session */
export const brief = (amount, { currency }) =>
  format.money(amount, currency).replace(/[.,]00(?!\d)/, "");

/** Such as "$5 over". @param {number} off @param {Session} session */
export const offInWords = (off, session) =>
  say(off > 0 ? "over" : "short", { amount: brief(Math.abs(off), session) });

/** @param {import("./scorer.js").Stack} stack @param {Session} session */
export const inAndOut = ({ bought, out }, session) =>
  bought ? say("in-and-out", { bought: brief(bought, session), out: brief(out, session) }) : "";

/** @param {Move} move @param {Session} session */
function moveInWords({ kind, players, amount = 0, who }, session) {
  const [payer, payee] = players.map((player) => format.shortName(player, 12, session.roster));
  const player = format.listed(players.map((one) => format.shortName(one, 12, session.roster)));
  const written =
    kind === "net" ? format.signedMoney(amount, session.currency) : brief(amount, session);
  return say(`move-${who ?? kind}`, { player, names: player, payer, payee, amount: written });
}

const scorer = makeScorer(data);
scorers.set(GAME, scorer);
gameScreens.set(GAME, {
  title: format.gameName,
  summary: () => "",
  stakeInWords: ({ rules }, currency) =>
    rules.buy_in ? say("a-buy-in", { amount: format.money(rules.buy_in, currency) }) : "",
  centre(board) {
    const { session } = board;
    const { stacks, isCounted, off, banker } = sittingNow(board);
    const hint = banker && moveInWords({ kind: "banker", players: [banker] }, session);
    if (!stacks.size) return { prompt: say("tap-to-buy-in") };
    if (isCounted) return { heading: say("chips-are"), figure: offInWords(off, session), hint };
    return { heading: say("on-the-table"), figure: format.money(-off, session.currency), hint };
  },
  seat(board, player) {
    const { session } = board;
    const { stacks, banker } = sittingNow(board);
    const stack = stacks.get(player);
    const tags = player === banker ? [{ text: say("banker"), look: "gold" }] : [];
    if (!stacks.size) return { tags };
    if (!stack) return { isOut: true, total: "–", tone: "", beneath: say("not-in-yet"), tags };
    if (stack.hasChips) {
      const beneath = stack.out
        ? inAndOut(stack, session)
        : say("buy-ins", { count: stack.buyIns });
      return { total: brief(stack.bought, session), tone: "", beneath, tags };
    }
    const total = format.signedMoney(netOf(stack), session.currency);
    return {
      isOut: true,
      total,
      tone: format.tone(netOf(stack)),
      beneath: inAndOut(stack, session),
      tags,
    };
  },
  describe({ moves = [] }, { session }) {
    if (!scorer.shapes?.includes(moves[0]?.kind)) return undefined;
    /** The opening buy-ins come with the first move, which is what was tapped. @type {Move[]} */
    const tapped =
      moves.length > 1 && moves[0].players.length > 1 && moves[0].kind === "buy_in"
        ? moves.slice(1)
        : moves;
    const words = tapped.map((move) => moveInWords(move, session));
    const whole = words.join("; ");
    return {
      label: words[0],
      sentence: format.widthOf(whole) > WIDEST_SENTENCE ? words[0] : whole,
      short: words[0],
    };
  },
});
