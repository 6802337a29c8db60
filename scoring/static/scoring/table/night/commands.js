// What each command does to a night. The services of scoring/play/ do the same, and they decide.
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

/** @param {Night} night */
const lastNumber = (night) => night.first + night.rounds.length - 1;

/** @param {Night} night */
function openRound(night) {
  const round = night.rounds.at(-1);
  if (night.ended || night.voided || !round) throw new Refusal("has-ended");
  return round;
}

/**
 * Puts `changed` in the open round's place. If that ends it, the next round opens.
 * @param {Night} night @param {Round} changed @param {Partial<Settings>} settings
 */
function changeOpenRound(night, changed, settings = {}, { ends = false } = {}) {
  const scored = scoreRounds({ ...night, rounds: [...night.rounds.slice(0, -1), changed] }).at(-1);
  if (!ends && !scored?.score?.isOver)
    return editOf(night, lastNumber(night), 1, [changed], settings);
  const rounds = [changed, followingRound({ ...night, ...settings }, changed)];
  return editOf(night, lastNumber(night), 1, rounds, { ...settings, ...NOTHING_WAITS });
}

/** @param {Round} round @param {Entry} entry */
function moved(round, entry) {
  const { entries = {}, shapes = [] } = scorerOf(round.terms);
  if (entries[entry.kind]) return entries[entry.kind](round, entry);
  /** @type {Move[] | undefined} */
  const moves = entry.moves;
  if (!moves?.every(({ kind }) => shapes.includes(kind))) throw new Refusal("other-game");
  if (movesOf(round).length + moves.length > MOST_MOVES) throw new Refusal("too-many-moves");
  return { ...round, moves: [...movesOf(round), ...moves] };
}

/** One of the game's own entries. @param {Night} night @param {Entry} entry */
function move(night, entry) {
  if (lastNumber(night) > MOST_ROUNDS) throw new Refusal("too-many-rounds");
  return changeOpenRound(
    night,
    moved(openRound(night), entry),
    {},
    { ends: entry.kind === "ran_out" },
  );
}

/** @param {Night} night @param {Entry} entry */
function amend(night, entry) {
  openRound(night);
  const number = entry.round ?? 0;
  const round = night.rounds[number - night.first];
  if (!round) throw new Refusal("needs-server");
  return editOf(night, number, 1, [moved(round, entry)]);
}

/**
 * This round while it is untouched, unless the table says otherwise.
 * @param {Night} night @param {string} [when]
 */
export const isForNextRound = (night, when) =>
  when ? when === "next" : isTouched(openRound(night));

/** @param {string[]} roster */
function checkedRoster(roster) {
  const once = [...new Set(roster)];
  if (once.length > MOST_PLAYERS) throw new Refusal("too-many-players");
  return once;
}

/** @param {Night} night @param {Entry} entry */
function changeSeats(night, { seats, bench = [], dealer = null, when, keeps_rest }) {
  const round = openRound(night);
  const roster = checkedRoster([...night.roster, ...seats, ...bench]);
  const waits = isForNextRound(night, when);
  const terms = (waits && night.next_terms) || round.terms;
  checkSeats(terms, seats);
  const named = scorerOf(terms).nextDealer ? dealer : null;
  if (waits)
    return editOf(night, lastNumber(night), 0, [], {
      roster,
      next_seats: seats,
      next_dealer: named,
    });
  const chosen = { seats, dealer: named ?? (isTouched(round) ? round.dealer : null) };
  const reseated = {
    ...round,
    seats,
    dealer: newRound(terms, round, closedRounds(night), chosen).dealer,
  };
  const rest = keeps_rest ? stillWaiting(night, reseated) : { next_seats: [], next_dealer: null };
  return changeOpenRound(night, reseated, { roster, ...rest });
}

/**
 * The settings that have `terms` and `seats` follow `round`.
 * @param {Night} night @param {Round} round @param {Terms} terms @param {string[]} seats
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

/** Who would sit in this round, or in the next. @param {Night} night @param {string} [when] */
export const sittingIn = (night, when) =>
  isForNextRound(night, when) && night.next_seats.length
    ? night.next_seats
    : openRound(night).seats;

/** Once the open round is `changed`. @param {Night} night @param {Round} changed */
function stillWaiting(night, changed) {
  const was = openRound(night);
  const terms = carriedTerms(was.terms, changed.terms, night.next_terms ?? changed.terms);
  const seats = carriedSeats(was.seats, changed.seats, sittingIn(night, "next"));
  if (seats.length < 2 || seats.length > scorerOf(terms).mostSeats)
    throw new Refusal("next-seat-count", { count: seats.length });
  return waitingAfter(night, changed, terms, seats);
}

/**
 * Whoever is sitting stays. If they are too many for the game, `seats` must say who plays.
 * @param {Night} night @param {Entry} entry
 */
function changeTerms(night, entry) {
  if (!entry.keeps_rest) return changeTermsAsReleased(night, entry);
  const { terms, when } = entry;
  const round = openRound(night);
  /** @type {string[]} */
  const seats = entry.seats?.length ? entry.seats : sittingIn(night, when);
  if (seats.some((player) => !night.roster.includes(player))) throw new Refusal("needs-server");
  if (isForNextRound(night, when)) {
    checkSeats(terms, seats);
    return editOf(night, lastNumber(night), 0, [], waitingAfter(night, round, terms, seats));
  }
  const changed = underTerms(night, round, terms, seats);
  return changeOpenRound(night, changed, stillWaiting(night, changed));
}

/**
 * As a released page showed it, since the taps that follow were made on that screen.
 * @param {Night} night @param {Entry} entry
 */
function changeTermsAsReleased(night, { terms, when }) {
  const round = openRound(night);
  const seatsFit = night.next_seats.length <= scorerOf(terms).mostSeats;
  const waiting = seatsFit ? { next_terms: null } : NOTHING_WAITS;
  if (!isForNextRound(night, when))
    return changeOpenRound(night, underTerms(night, round, terms), waiting);
  const next_terms = same(terms, round.terms) ? null : terms;
  return editOf(night, lastNumber(night), 0, [], { ...waiting, next_terms });
}

/**
 * The deal follows the new rules, unless the cards are out or the table had named its dealer.
 * @param {Night} night @param {Round} round @param {Terms} terms @param {string[]} seats
 */
function underTerms(night, round, terms, seats = []) {
  const earlier = closedRounds(night);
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
 * @param {Night} night
 */
function end(night) {
  const round = openRound(night);
  const lacking = isTouched(round) && scoreRounds(night).at(-1)?.score?.lacking;
  if (lacking) throw new Refusal(lacking);
  const isBlank = !round.wins.length && !round.incidents.length && !movesOf(round).length;
  const kept = isBlank ? [] : [{ ...round, voided: !isTouched(round) }];
  return editOf(night, lastNumber(night), 1, kept, { ended: true });
}

/** @param {Command} command @returns {Night} */
function start({ key, night, name, at, played_at, currency, terms, seats, bench, dealer, beside }) {
  checkSeats(terms, seats);
  return {
    ...NOTHING_WAITS,
    uid: night,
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

/** @type {Record<string, (night: Night, entry: Entry) => Edit>} */
const EDITS = { self_drawn: amend, amend, seats: changeSeats, terms: changeTerms, end };

/** @param {Night | undefined} night @param {Command} command @returns {Night} */
export function applyCommand(night, command) {
  const { kind, key } = command;
  if (kind === "start") return night ?? start(command);
  if (!night) throw new Refusal("needs-server");
  // Payments are no part of the play. Settling up reads them from the queue.
  if (kind === "pay" || kind === "unpay") return night;
  if (kind === "undo") return undo(night, command);
  if (kind === "redo") return redo(night, command);
  const edited = commit(night, key, command, (EDITS[kind] ?? move)(night, command));
  // What was undone after the amended win can still be redone.
  return kind === "self_drawn" ? { ...edited, redo: night.redo } : edited;
}
