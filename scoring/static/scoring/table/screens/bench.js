// Quick changes of seats: tap someone on the bench, and then the chair that they take.
import { dialog } from "../../js/dialog.js";
import { benchOf, seatsOf } from "../drawing/board.js";
import { shortName } from "../drawing/format.js";
import { isForNextRound } from "../session/commands.js";
import { scorerOf } from "../session/scoring.js";
import { followingRound } from "../session/seating.js";
import { on } from "./actions.js";
import { enter } from "./entering.js";
import { currentBoard } from "./pads.js";

/** @type {{ session: string, player: string, when?: string } | null} */
let picking = null;

/**
 * The seats, dealer and terms that a change starts from.
 * @param {Board} board @param {string} [when]
 */
export function seatingFor({ session, open }, when) {
  const { round, number } = /** @type {ScoredRound} */ (open);
  const chosen = when ?? (scorerOf(round.terms).isOneSitting ? "this" : undefined);
  if (!isForNextRound(session, chosen)) return { ...round, number, when: "this" };
  return {
    ...followingRound(session, round),
    dealer: session.next_dealer,
    number: number + 1,
    when: "next",
  };
}

/**
 * Whoever deals still does, if they keep a seat.
 * @param {Board} board @param {(seats: string[]) => string[]} change @param {string} [chosen]
 */
function reseat(board, change, chosen) {
  // Another device has ended the session, which the refusal says.
  if (!board.open) return void enter({ kind: "seats" });
  const { seats: old, dealer, number, when } = seatingFor(board, chosen);
  const seats = change(old);
  picking = null;
  const tap = {
    kind: "seats",
    round: number,
    seats,
    dealer: dealer && seats.includes(dealer) ? dealer : null,
    when,
    keeps_rest: true,
  };
  // A pad that may hold something typed stays open.
  enter(tap, { keepsDialog: Boolean(dialog.querySelector("[data-keep]")) });
}

/** @param {string} one @param {string} other @returns {(seats: string[]) => string[]} */
const swapping = (one, other) => (seats) =>
  seats.map((player) => (player === one ? other : player === other ? one : player));

/**
 * In their old chair if it is free: after whoever sat before them.
 * @param {Session} session @param {string[]} seats @param {string} player
 */
export function withPlayer(session, seats, player) {
  const rounds = [...session.earlier, ...session.rounds];
  const seatings = [
    ...session.undo.flatMap((step) => step.edit?.before.rounds ?? []),
    ...rounds.slice(-1),
  ];
  const old = [...rounds, ...seatings]
    .filter((round) => round.seats.includes(player))
    .at(-1)?.seats;
  if (!old) return [...seats, player];
  const before = old
    .slice(0, old.indexOf(player))
    .filter((other) => seats.includes(other))
    .at(-1);
  const place = before ? seats.indexOf(before) + 1 : 0;
  return [...seats.slice(0, place), player, ...seats.slice(place)];
}

/** @param {Board} board */
export function benchValues(board) {
  const { session, open } = board;
  if (!open || picking?.session !== session.uid || seatsOf(board).includes(picking.player))
    picking = null;
  const bench = benchOf(board).map((one) => ({ ...one, isPicked: one.player === picking?.player }));
  if (!picking) return { bench };
  const { seats, terms, when } = seatingFor(board, picking.when);
  return {
    bench,
    isPicking: true,
    picked: shortName(picking.player, 10, session.roster),
    hasFreeChair: seats.length < scorerOf(terms).mostSeats && !seats.includes(picking.player),
    isNext: when === "next",
    isThis: when === "this",
  };
}

/** @param {Board} board @param {string} seated */
export function takeSeatIfPicking(board, seated) {
  if (!picking) return false;
  reseat(board, swapping(picking.player, seated), picking.when);
  return true;
}

/** For a player's pad. @param {Board} board @param {string} player */
export function chairValues(board, player) {
  const { seats } = seatingFor(board);
  const others = seats.includes(player) ? seats.filter((other) => other !== player) : [];
  return {
    others: others.map((other) => ({ other, name: shortName(other, 10, seats) })),
    canSitOut: others.length > 1,
  };
}

on({
  pick({ player }) {
    const isPicked = picking?.player === player;
    picking = isPicked ? null : { session: currentBoard().session.uid, player };
  },
  "pick-when"({ when }) {
    if (picking) picking.when = when;
  },
  "free-chair"() {
    const board = currentBoard();
    const { player = "", when } = picking ?? {};
    reseat(board, (seats) => withPlayer(board.session, seats, player), when);
  },
  swap: ({ player, other }) => reseat(currentBoard(), swapping(player, other)),
  "sit-out": ({ player }) =>
    reseat(currentBoard(), (seats) => seats.filter((one) => one !== player)),
});
