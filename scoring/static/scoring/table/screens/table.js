// The scorekeeper's table.
import { otherTables } from "../device/gathering.js";
import { queue } from "../device/store.js";
import { boardValues, describe, seatsOf, showRecent } from "../drawing/board.js";
import { on, openDialog } from "./actions.js";
import { benchValues, takeSeatIfPicking } from "./bench.js";
import { enter, stepOnce } from "./entering.js";
import { reachServer } from "./links.js";
import { currentBoard } from "./pads.js";
import { hashOf } from "./routes.js";
import { sitsAt } from "./seat-picker.js";
import { settleUp } from "./settle.js";
import { statusValues } from "./status.js";
import { padOf } from "./terms-form.js";

/** @returns {Drawing} */
export function drawTable() {
  const board = currentBoard();
  const { session, open, terms } = board;
  const { bench, ...picking } = benchValues(board);
  const others = otherTables(session);
  const controls = { isTappable: Boolean(open), canSettle: !open, others, ...picking };
  const values = boardValues(board, controls);
  const undone = session.redo.at(-1);
  return {
    title: values.name,
    template: "table",
    onDrawn: () => showRecent(board),
    values: {
      ...values,
      ...statusValues(session.uid),
      bench: bench.filter(({ player }) => !sitsAt(player, others)),
      isOver: !open,
      cannotUndo: !board.lastStep,
      cannotRedo: !undone,
      redoLabel: undone ? describe(undone, board).label : "",
      buttons: padOf(terms).buttons?.(board),
    },
  };
}

/** @param {"undo" | "redo"} kind */
async function step(kind) {
  const top = currentBoard().session[kind].at(-1);
  if (!top) return;
  if (top.edit) return stepOnce({ kind, target: top.key });
  // Only the server has what this step replaced, so the table shows the result when it answers.
  if (!(await reachServer()) || queue(currentBoard().session.uid).length) return;
  stepOnce({ kind, target: top.key, on_server: true });
}

export const endSession = () => enter({ kind: "end" }) && settleUp();

on({
  seat({ place }) {
    const board = currentBoard();
    const player = seatsOf(board)[Number(place) - 1];
    if (board.open && !takeSeatIfPicking(board, player)) padOf(board.terms).open(board, player);
  },
  undo: () => step("undo"),
  redo: () => step("redo"),
  end() {
    const board = currentBoard();
    if (!padOf(board.terms).interruptsEnd?.(board)) endSession();
  },
  more() {
    const { session, terms } = currentBoard();
    const values = {
      hasStake: session.currency,
      rulesQuery: padOf(terms).rulesQuery?.(terms),
      gathering: session.gathering?.name,
      besideHash: !session.ended && !session.is_carried && hashOf("beside", session.uid),
    };
    openDialog("more-dialog", () => ({ ...statusValues(), ...values }));
  },
});
