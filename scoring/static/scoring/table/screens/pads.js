// A pad belongs to the table that it was opened on. When that changes, it is drawn again, says so,
// and takes no tap that was already on its way.
import { holdTaps } from "../../js/dialog.js";
import { sessionOf } from "../device/store.js";
import { same } from "../session/edits.js";
import { boardOf } from "../session/scoring.js";
import { openDialog } from "./actions.js";
import { route } from "./routes.js";

/** For the screens of one session, which are drawn only while the device has it. */
export const currentBoard = () => boardOf(/** @type {Session} */ (sessionOf(route().uid)));

/** All that the next tap depends on. @param {Board} board */
function stateOf({ session, open }) {
  const { currency, next_seats, next_dealer, next_terms } = session;
  const { number, round, before } = open ?? {};
  return { number, round, memory: before?.memory, currency, next_seats, next_dealer, next_terms };
}

/**
 * @param {string} template @param {(board: Board) => Values} valuesOf
 * @param {(board: Board, was: Board) => boolean} adapt
 *   Called when the table has changed. Gives whether the pad can go on.
 */
export function openPad(template, valuesOf, adapt) {
  let [board, hasChanged] = [currentBoard(), false];
  function follow() {
    const was = board;
    board = currentBoard();
    if (same(stateOf(board), stateOf(was))) return;
    hasChanged = true;
    // It stays open, or that tap would land on the table beneath.
    if (!board.open || !adapt(board, was)) openDialog("pad-gone");
    holdTaps();
  }
  openDialog(template, () => ({ ...valuesOf(board), hasChanged }), follow);
}
