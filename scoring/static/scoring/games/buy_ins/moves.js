// From what a scorekeeper taps in a sitting to its moves.
import { say } from "../../table/drawing/fill.js";
import { shortName } from "../../table/drawing/format.js";
import { enterOnce } from "../../table/screens/entering.js";
import { currentBoard } from "../../table/screens/pads.js";
import { settlementOf } from "../../table/screens/settlement.js";
import { withCash } from "../../table/session/edits.js";
import { netOf } from "./scorer.js";
import { brief, openingMoves, sittingNow } from "./screens.js";

/** @param {string} kind @param {string} player @param {number} amount @returns {Move} */
export const move = (kind, player, amount) => ({ kind, players: [player], amount });

/** Whether they were taken. @param {Move[]} moves */
export const record = (moves) =>
  enterOnce({ kind: "moves", moves: [...openingMoves(currentBoard()), ...moves] });

/**
 * From a player to the banker, or the other way if it is negative.
 * @param {string} player @param {string | undefined} banker @param {number} amount @returns {Move[]}
 */
export function cash(player, banker, amount) {
  if (!banker || player === banker || !amount) return [];
  const players = amount > 0 ? [player, banker] : [banker, player];
  return [{ kind: "cash", players, amount: Math.abs(amount) }];
}

/** What a player owes for the whole session, with their chips counted as lost. @param {Board} board @param {string} player */
export function owedBy(board, player) {
  const stack = sittingNow(board).stacks.get(player);
  const owed = settlementOf(board).results.find((one) => one.player === player)?.owed ?? 0;
  const paid = new Map(withCash([], board.open ? [board.open.round] : [], 1)).get(player) ?? 0;
  return 0 - owed - paid - (stack ? netOf(stack) : 0);
}

/** Such as "Dara pays Bopha $15.50", or "" for none. @param {Move[]} moves @param {Session} session */
export function cashInWords([paid], session) {
  if (!paid) return "";
  const [payer, payee] = paid.players.map((player) => shortName(player, 12, session.roster));
  return say("pays-now", { payer, payee, amount: brief(paid.amount, session) });
}
