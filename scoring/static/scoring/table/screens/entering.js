// From a tap to the queue: a refusal is said, and an entry that another scorekeeper has just made
// is questioned.
import { dialog } from "../../js/dialog.js";
import { hideNotice, showNotice } from "../../js/notice.js";
import { deviceMark, enqueue, ledgerTime, nightOf } from "../device/store.js";
import { sync } from "../device/sync.js";
import { describe } from "../drawing/board.js";
import { say } from "../drawing/fill.js";
import { same } from "../night/edits.js";
import { boardOf, Refusal } from "../night/scoring.js";
import { on, openDialog } from "./actions.js";
import { route } from "./routes.js";

const SAME_ENTRY_SECONDS = 30;
/** Two scorekeepers can differ in these, and still mean the same thing. */
const INCIDENTAL = ["round", "self_drawn"];

/** @type {Entry | null} */
let questioned = null;

/** For the screens of one night, which are drawn only while the device has it. */
export const currentBoard = () => boardOf(/** @type {Night} */ (nightOf(route().uid)));

/** The sentence of its refusal, or "" once it is queued. @param {Entry} entry */
export function tryToQueue(entry, uid = route().uid) {
  try {
    enqueue(uid, entry);
  } catch (error) {
    if (error instanceof Refusal) return say(error.message, error.values);
    throw error;
  }
  // After the frame that shows it.
  requestAnimationFrame(() => setTimeout(sync));
  return "";
}

/** Whether it was taken. @param {Entry} entry */
export function enter(entry) {
  const problem = tryToQueue({ round: currentBoard().open?.number, ...entry });
  dialog.close();
  if (problem) showNotice(problem);
  else hideNotice();
  return !problem;
}

/** @param {Step} step */
const secondsSince = ({ at = "" }) => Math.round((ledgerTime() - Date.parse(at)) / 1000);

/** @param {Board} board @param {Entry} entry */
function enteredElsewhere({ night }, entry) {
  return [...night.undo].reverse().find((step) => {
    const isRecent = !step.key.startsWith(deviceMark()) && secondsSince(step) <= SAME_ENTRY_SECONDS;
    const telling = Object.keys(step.entry).filter((name) => !INCIDENTAL.includes(name));
    return isRecent && telling.every((name) => same(step.entry[name] || 0, entry[name] || 0));
  });
}

/**
 * For what two scorekeepers may both enter.
 * @param {Entry} entry Its `round` is the one that its pad named when it opened.
 */
export function enterOnce(entry) {
  const board = currentBoard();
  const other = enteredElsewhere(board, entry);
  const number = board.open?.number;
  if (!other && (!number || number === (entry.round ?? number))) return void enter(entry);
  const canRecord = Boolean(number) && fits(board, entry);
  questioned = { ...entry, round: number };
  const values = {
    isRepeat: Boolean(other),
    asksWin: other && canRecord && entry.kind === "win",
    asksOther: other && canRecord && entry.kind !== "win",
    canRecord,
    device: other?.device || say("another-device"),
    what: other && describe(other, board).short,
    ago: other && say("seconds-ago", { count: Math.max(secondsSince(other), 1) }),
    round: entry.round,
    number,
  };
  openDialog("question", () => values);
}

/**
 * A player who is out of this round cannot have done it again.
 * @param {Board} board @param {Entry} entry
 */
const fits = ({ open }, { player }) => !player || !open?.score.winners.includes(player);

on({ "enter-anyway": () => questioned && enter(questioned) });
