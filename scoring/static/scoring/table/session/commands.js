// What each command does to a session. The services of scoring/play/ do the same, and they decide.
import { commit, editOf, redo, same, undo } from "./edits.js";
import { isTouched, movesOf, Refusal, scoreRounds, scorerOf } from "./scoring.js";
import {
  blankRound,
  checkSeats,
  closedRounds,
  followingRound,
  NOTHING_WAITS,
  newRound,
} from "./seating.js";
import { carriedSeats, carriedTerms } from "./waiting.js";

const MOST_PLAYERS = 20;
const MOST_ROUNDS = 5000;
const MOST_MOVES = 1000;

/** @param {Session} session */
const lastNumber = (session) => session.first + session.rounds.length - 1;

/** @param {Session} session */
function openRound(session) {
  const round = session.rounds.at(-1);
  if (session.ended || session.voided || !round) throw new Refusal("has-ended");
  return round;
}

/**
 * Puts `changed` in the open round's place. If that ends it, the next round opens.
 * @param {Session} session @param {Round} changed @param {Partial<Settings>} settings
 */
function changeOpenRound(session, changed, settings = {}, { ends = false } = {}) {
  const scored = scoreRounds({ ...session, rounds: [...session.rounds.slice(0, -1), changed] }).at(
    -1,
  );
  if (!ends && !scored?.score?.isOver)
    return editOf(session, lastNumber(session), 1, [changed], settings);
  const rounds = [changed, followingRound({ ...session, ...settings }, changed)];
  return editOf(session, lastNumber(session), 1, rounds, { ...settings, ...NOTHING_WAITS });
}

/** @param {Round} round @param {Tap} tap */
function moved(round, tap) {
  const { taps = {}, shapes = [] } = scorerOf(round.terms);
  if (taps[tap.kind]) return taps[tap.kind](round, tap);
  /** @type {Move[] | undefined} */
  const moves = tap.moves;
  if (!moves?.every(({ kind }) => shapes.includes(kind))) throw new Refusal("other-game");
  if (movesOf(round).length + moves.length > MOST_MOVES) throw new Refusal("too-many-moves");
  return { ...round, moves: [...movesOf(round), ...moves] };
}

/** One of the game's own taps. @param {Session} session @param {Tap} tap */
function move(session, tap) {
  if (lastNumber(session) > MOST_ROUNDS) throw new Refusal("too-many-rounds");
  return changeOpenRound(
    session,
    moved(openRound(session), tap),
    {},
    { ends: tap.kind === "ran_out" },
  );
}

/** @param {Session} session @param {Tap} tap */
function amend(session, tap) {
  openRound(session);
  const number = tap.round ?? 0;
  const round = session.rounds[number - session.first];
  if (!round) throw new Refusal("needs-server");
  return editOf(session, number, 1, [moved(round, tap)]);
}

/**
 * This round while it is untouched, unless the table says otherwise.
 * @param {Session} session @param {string} [when]
 */
export const isForNextRound = (session, when) =>
  when ? when === "next" : isTouched(openRound(session));

/** @param {string[]} roster */
function checkedRoster(roster) {
  const once = [...new Set(roster)];
  if (once.length > MOST_PLAYERS) throw new Refusal("too-many-players");
  return once;
}

/** @param {Session} session @param {Tap} tap */
function changeSeats(session, { seats, bench = [], dealer = null, when, keeps_rest }) {
  const round = openRound(session);
  const roster = checkedRoster([...session.roster, ...seats, ...bench]);
  const waits = isForNextRound(session, when);
  const terms = (waits && session.next_terms) || round.terms;
  checkSeats(terms, seats);
  const named = scorerOf(terms).nextDealer ? dealer : null;
  if (waits)
    return editOf(session, lastNumber(session), 0, [], {
      roster,
      next_seats: seats,
      next_dealer: named,
    });
  const chosen = { seats, dealer: named ?? (isTouched(round) ? round.dealer : null) };
  const reseated = {
    ...round,
    seats,
    dealer: newRound(terms, round, closedRounds(session), chosen).dealer,
  };
  const rest = keeps_rest ? stillWaiting(session, reseated) : { next_seats: [], next_dealer: null };
  return changeOpenRound(session, reseated, { roster, ...rest });
}

/**
 * The settings that have `terms` and `seats` follow `round`.
 * @param {Session} session @param {Round} round @param {Terms} terms @param {string[]} seats
 */
function waitingAfter({ next_dealer }, round, terms, seats) {
  const hasDealer = Boolean(scorerOf(terms).nextDealer);
  const dealer = hasDealer && seats.includes(next_dealer ?? "") ? next_dealer : null;
  // With no seats named, a game with a dealer would go back to those of its own last round.
  const goesBack = hasDealer && terms.game !== round.terms.game;
  return {
    next_terms: same(terms, round.terms) ? null : terms,
    next_seats: goesBack || dealer || !same(seats, round.seats) ? seats : [],
    next_dealer: dealer,
  };
}

/** Who would sit in this round, or in the next. @param {Session} session @param {string} [when] */
export const sittingIn = (session, when) =>
  isForNextRound(session, when) && session.next_seats.length
    ? session.next_seats
    : openRound(session).seats;

/** Once the open round is `changed`. @param {Session} session @param {Round} changed */
function stillWaiting(session, changed) {
  const was = openRound(session);
  const terms = carriedTerms(was.terms, changed.terms, session.next_terms ?? changed.terms);
  const seats = carriedSeats(was.seats, changed.seats, sittingIn(session, "next"));
  if (seats.length < 2 || seats.length > scorerOf(terms).mostSeats)
    throw new Refusal("next-seat-count", { count: seats.length });
  return waitingAfter(session, changed, terms, seats);
}

/**
 * Whoever is sitting stays. If they are too many for the game, `seats` must say who plays.
 * @param {Session} session @param {Tap} tap
 */
function changeTerms(session, tap) {
  if (!tap.keeps_rest) return changeTermsAsReleased(session, tap);
  const { terms, when } = tap;
  const round = openRound(session);
  /** @type {string[]} */
  const seats = tap.seats?.length ? tap.seats : sittingIn(session, when);
  if (seats.some((player) => !session.roster.includes(player))) throw new Refusal("needs-server");
  if (isForNextRound(session, when)) {
    checkSeats(terms, seats);
    return editOf(session, lastNumber(session), 0, [], waitingAfter(session, round, terms, seats));
  }
  const changed = underTerms(session, round, terms, seats);
  return changeOpenRound(session, changed, stillWaiting(session, changed));
}

/**
 * As a released page showed it, since the taps that follow were made on that screen.
 * @param {Session} session @param {Tap} tap
 */
function changeTermsAsReleased(session, { terms, when }) {
  const round = openRound(session);
  const seatsFit = session.next_seats.length <= scorerOf(terms).mostSeats;
  const waiting = seatsFit ? { next_terms: null } : NOTHING_WAITS;
  if (!isForNextRound(session, when))
    return changeOpenRound(session, underTerms(session, round, terms), waiting);
  const next_terms = same(terms, round.terms) ? null : terms;
  return editOf(session, lastNumber(session), 0, [], { ...waiting, next_terms });
}

/**
 * The deal follows the new rules, unless the cards are out or the table had named its dealer.
 * @param {Session} session @param {Round} round @param {Terms} terms @param {string[]} seats
 */
function underTerms(session, round, terms, seats = []) {
  const earlier = closedRounds(session);
  if (terms.game !== round.terms.game) {
    if (isTouched(round)) throw new Refusal("game-in-play");
    if (seats.length) checkSeats(terms, seats);
    return newRound(terms, round, earlier, { seats });
  }
  const isDue = !isTouched(round) && round.dealer === newRound(round.terms, round, earlier).dealer;
  return { ...round, terms, dealer: isDue ? newRound(terms, round, earlier).dealer : round.dealer };
}

/**
 * An untouched round is dropped. With only voided entries it is voided, so that they can come back.
 * @param {Session} session
 */
function end(session) {
  const round = openRound(session);
  const lacking = isTouched(round) && scoreRounds(session).at(-1)?.score?.lacking;
  if (lacking) throw new Refusal(lacking);
  const isBlank = !round.wins.length && !round.incidents.length && !movesOf(round).length;
  const kept = isBlank ? [] : [{ ...round, voided: !isTouched(round) }];
  return editOf(session, lastNumber(session), 1, kept, { ended: true });
}

/** @param {Command} command @returns {Session} */
function start(command) {
  const { key, name, at, played_at, currency, terms, seats, bench, dealer, beside } = command;
  checkSeats(terms, seats);
  return {
    ...NOTHING_WAITS,
    uid: command.night,
    id: null,
    beside,
    name,
    started_at: played_at ?? at,
    currency,
    ended: false,
    voided: false,
    head: key,
    roster: checkedRoster([...seats, ...bench]),
    opening_terms: terms,
    first: 1,
    brought: { totals: [], game: "", memory: {} },
    history: [],
    earlier: [],
    rounds: [blankRound(terms, seats, dealer)],
    undo: [],
    redo: [],
    besides: [],
    last_entry: 0,
    is_carried: false,
    ids: [],
    urls: {},
    etag: "",
  };
}

/** @type {Record<string, (session: Session, tap: Tap) => Edit>} */
const EDITS = { self_drawn: amend, amend, seats: changeSeats, terms: changeTerms, end };

/** @param {Session | undefined} session @param {Command} command @returns {Session} */
export function applyCommand(session, command) {
  const { kind, key } = command;
  if (kind === "start") return session ?? start(command);
  if (!session) throw new Refusal("needs-server");
  // Payments are no part of the play. Settling up reads them from the queue.
  if (kind === "pay" || kind === "unpay") return session;
  if (kind === "undo") return undo(session, command);
  if (kind === "redo") return redo(session, command);
  const edited = commit(session, key, command, (EDITS[kind] ?? move)(session, command));
  // What was undone after the amended win can still be redone.
  return kind === "self_drawn" ? { ...edited, redo: session.redo } : edited;
}
