// Closing a sitting: everyone's chips or typed results, and who bears it if they are off.
import { say } from "../../table/drawing/fill.js";
import { shortName, signedMoney, tone } from "../../table/drawing/format.js";
import { lookOf } from "../../table/drawing/looks.js";
import { on } from "../../table/screens/actions.js";
import { enterOnce } from "../../table/screens/entering.js";
import { Column, useKeypad } from "../../table/screens/keypad.js";
import { currentBoard, openPad } from "../../table/screens/pads.js";
import { endSession } from "../../table/screens/table.js";
import { same } from "../../table/session/edits.js";
import { sum } from "../../table/session/points.js";
import { gameOf, movesOf } from "../../table/session/scoring.js";
import { move, record } from "./moves.js";
import { netOf } from "./scorer.js";
import { brief, data, inAndOut, offInWords, sittingNow } from "./screens.js";

/** While the list is being worked through. @type {{ thenEnds: boolean, bearers: Set<string> } | null} */
let counting = null;
/** @type {Column} */
let results;

/**
 * A pad that goes on for as long as this sitting does.
 * @param {string} template @param {(board: Board) => Values} valuesOf @param {string} [player]
 */
export function openInSitting(template, valuesOf, player) {
  openPad(template, valuesOf, (now, was) => {
    const isSame = gameOf(now.terms) === gameOf(was.terms) && now.open?.number === was.open?.number;
    const keepsSeats = player
      ? now.open?.round.seats.includes(player)
      : same(now.open?.round.seats, was.open?.round.seats);
    return isSame && Boolean(keepsSeats) && now.session.currency === was.session.currency;
  });
}

/** @param {Board} board */
function countValues(board) {
  const { session, open } = board;
  const { stacks, isCounted, isTyped, off } = sittingNow(board);
  const rows = [...stacks].map(([player, stack]) => ({
    ...lookOf(player, session),
    player,
    name: shortName(player, 24, session.roster),
    hasChips: stack.hasChips,
    kind: stack.hasChips ? "cash_out" : "",
    about: stack.hasChips
      ? say("in-for", { amount: brief(stack.bought, session) })
      : inAndOut(stack, session),
    figure: signedMoney(netOf(stack), session.currency),
    tone: tone(netOf(stack)),
    bears: counting?.bearers.has(player),
  }));
  // A result that was left out is the likeliest reason for typed ones to be off.
  const leftOut = (isTyped ? (open?.round.seats ?? []) : []).filter((one) => !stacks.has(one));
  return {
    rows,
    leftOut: leftOut.map((player) => ({ player, name: shortName(player, 24, session.roster) })),
    off: isCounted && offInWords(off, session),
    hasNoBearers: !counting?.bearers.size,
    mayBeDropped: counting?.thenEnds && open && !movesOf(open.round).length,
  };
}

export function openCount({ thenEnds = counting?.thenEnds ?? false } = {}) {
  counting = { thenEnds, bearers: new Set() };
  openInSitting("chips-count", countValues);
}

export function stopCounting() {
  counting = null;
}

/** After a move: back to the list, if it is being worked through or the chips are off. */
export function goOn() {
  const board = currentBoard();
  const isOver = !(board.open && movesOf(board.open.round).length);
  if (!isOver && (counting || sittingNow(board).isCounted)) return openCount();
  if (isOver && counting?.thenEnds) endSession();
  stopCounting();
}

/** @param {Board} board */
function resultValues({ session, open }) {
  const seats = open?.round.seats ?? [];
  const { numbers, isUnreadable } = results;
  const off = sum(numbers.map(Number));
  const isUnfinished = isUnreadable || numbers.filter((one) => one !== null).length < 2;
  const verdict = off ? offInWords(off, session) : `✓ ${say("adds-up")}`;
  return {
    density: seats.length > 5 ? "dense" : "",
    rows: seats.map((player, row) => ({
      row,
      name: shortName(player, 20, seats),
      colour: lookOf(player, session).colour,
      figure: results.shown(row, (amount) => signedMoney(amount, session.currency)),
      tone: tone(numbers[row] ?? 0),
      isChosen: results.at === row,
    })),
    verdict: isUnfinished ? say(isUnreadable ? "unreadable" : "enter-results") : verdict,
    verdictTone: isUnreadable || (off && !isUnfinished) ? "errors" : "muted",
    isUnfinished,
    ...results.keys,
  };
}

on({
  "chips-count": () => openCount({ thenEnds: false }),
  "chips-bearer"({ player }) {
    if (!counting?.bearers.delete(player)) counting?.bearers.add(player);
  },
  "chips-share"({ who }) {
    const players = who === "chosen" ? [...(counting?.bearers ?? [])] : [];
    if (record([{ kind: "shared_by", players, who }])) goOn();
  },
  "chips-drop": endSession,
  "chips-results"() {
    const { session, open } = currentBoard();
    stopCounting();
    results = new Column(open?.round.seats.length ?? 0, {
      currency: session.currency,
      most: data.most_score,
    });
    useKeypad(() => results);
    openInSitting("chips-results", resultValues);
  },
  "chips-row"({ row }) {
    results.at = Number(row);
  },
  /** In place of the opening buy-ins. Whoever has no figure did not play. */
  "chips-record-results"() {
    const seats = currentBoard().open?.round.seats ?? [];
    const moves = results.numbers.flatMap((net, row) =>
      net === null ? [] : move("net", seats[row], net),
    );
    if (enterOnce({ kind: "moves", moves })) goOn();
  },
});
