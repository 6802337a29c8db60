// From a tap to the queue: a refusal is said, and a tap that another scorekeeper has just made
// is questioned.
import { dialog } from "../../js/dialog.js";
import { hideNotice, showNotice } from "../../js/notice.js";
import { deviceMark, enqueue, ledgerTime } from "../device/store.js";
import { sync } from "../device/sync.js";
import { describe } from "../drawing/board.js";
import { say } from "../drawing/fill.js";
import { same } from "../session/edits.js";
import { nameOf } from "../session/names.js";
import { Refusal } from "../session/scoring.js";
import { on } from "./actions.js";
import { currentBoard, openPad } from "./pads.js";
import { route } from "./routes.js";

const SAME_ENTRY_SECONDS = 30;
/** Two scorekeepers can differ in these, and still mean the same thing. */
const INCIDENTAL = ["round", "self_drawn"];

/** @type {Tap | null} */
let questioned = null;

/** The sentence of its refusal, or "" once it is queued. @param {Tap} tap */
export function tryToQueue(tap, uid = route().uid) {
  try {
    enqueue(uid, tap);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return say(error.message, { ...error.values, player: nameOf(error.values.player) });
  }
  // After the frame that shows it.
  requestAnimationFrame(() => setTimeout(sync));
  return "";
}

/** Whether it was taken. @param {Tap} tap */
export function enter(tap, { keepsDialog = false } = {}) {
  const problem = tryToQueue({ round: currentBoard().open?.number, ...tap });
  if (problem || !keepsDialog) dialog.close();
  if (problem) showNotice(problem);
  else hideNotice();
  return !problem;
}

/** @param {{ at?: string }} change */
const secondsSince = ({ at = "" }) => Math.round((ledgerTime() - Date.parse(at)) / 1000);

/** @param {{ key: string, at?: string }} change */
const isFreshFromElsewhere = (change) =>
  !change.key.startsWith(deviceMark()) && secondsSince(change) <= SAME_ENTRY_SECONDS;

/**
 * @param {Tap} tap @param {{ device?: string, at?: string }} other Who did the like, and when.
 * @param {Values} values
 */
function askIfRepeated(tap, other, values) {
  questioned = tap;
  const device = other.device || say("another-device");
  const ago = say("seconds-ago", { count: Math.max(secondsSince(other), 1) });
  openPad(
    "question",
    ({ open }) => ({ ...values, device, ago, number: open?.number }),
    () => false,
  );
}

/** For what two scorekeepers may both enter. Whether it was taken at once. @param {Tap} tap */
export function enterOnce(tap) {
  const board = currentBoard();
  const other = [...board.session.undo].reverse().find((step) => {
    const telling = Object.keys(step.entry).filter((name) => !INCIDENTAL.includes(name));
    // A step can have moves before those that were tapped, such as a sitting's opening buy-ins.
    const done =
      step.entry.moves && tap.moves
        ? { ...step.entry, moves: step.entry.moves.slice(-tap.moves.length) }
        : step.entry;
    const isAlike = telling.every((name) => same(done[name] || 0, tap[name] || 0));
    return isAlike && isFreshFromElsewhere(step);
  });
  if (!other) return enter(tap);
  const [isWin, what] = [tap.kind === "win", describe(other, board).short];
  askIfRepeated(tap, other, { isEntry: true, isWin, isOther: !isWin, what });
  return false;
}

/** For Undo and Redo, which two scorekeepers may both tap for one step. @param {Tap} tap */
export function stepOnce(tap) {
  const board = currentBoard();
  const { latest, head, undo, redo } = board.session;
  const isUndo = tap.kind === "undo";
  const [done, next] = isUndo ? [redo.at(-1), undo.at(-1)] : [undo.at(-1), redo.at(-1)];
  const isRepeat = latest?.key === head && latest.kind === tap.kind;
  if (!(isRepeat && done && next && isFreshFromElsewhere(latest))) return void enter(tap);
  const [what, label] = [done, next].map((step) => describe(step, board).label);
  askIfRepeated(tap, latest, { isUndo, isRedo: !isUndo, what, label });
}

on({ "enter-anyway": () => questioned && enter(questioned) });
