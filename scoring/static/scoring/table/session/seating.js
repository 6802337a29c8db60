// Who sits and who deals in a round that has not begun, as in scoring/games/seating.py.
import { Refusal, scorerOf } from "./scoring.js";

export const NOTHING_WAITS = { next_seats: [], next_dealer: null, next_terms: null };

/** @param {Terms} terms @param {string[]} seats @param {string | null} dealer @returns {Round} */
export function blankRound(terms, seats, dealer) {
  return { terms, seats, dealer, wins: [], incidents: [], entered: [], voided: false };
}

/** The rounds before the last one, oldest first. @param {Session} session */
export const closedRounds = (session) => [...session.earlier, ...session.rounds.slice(0, -1)];

/** @param {Terms} terms @param {string[]} seats */
export function checkSeats(terms, seats) {
  const most = scorerOf(terms).mostSeats;
  if (seats.length < 2 || seats.length > most) {
    throw new Refusal("seat-count", { most, count: seats.length });
  }
}

/** @param {Round} round */
const asDealt = ({ terms, seats, dealer }) => blankRound(terms, seats, dealer);

/**
 * If all were voided, the first of them as it was dealt.
 * @param {Terms} terms @param {Round[]} earlier
 */
function lastRoundOf(terms, earlier) {
  const ofGame = earlier.filter((round) => round.terms.game === terms.game);
  return ofGame.filter((round) => !round.voided).at(-1) ?? (ofGame[0] && asDealt(ofGame[0]));
}

/**
 * The deal goes on from the game's own last round, whatever was played in between. A change of
 * game names its `seats`. A released page's does not, and gets those that its screen showed.
 * @param {Terms} terms @param {Round} table The round in whose seats everyone is sitting now.
 * @param {Round[]} earlier @param {{ seats?: string[], dealer?: string | null }} chosen
 */
export function newRound(terms, table, earlier, { seats = [], dealer = null } = {}) {
  const { mostSeats, nextDealer } = scorerOf(terms);
  const isSameGame = table.terms.game === terms.game;
  const previous =
    nextDealer && (lastRoundOf(terms, earlier) ?? (isSameGame ? asDealt(table) : undefined));
  const usualSeats = previous && !isSameGame ? previous.seats : table.seats;
  const seated = (seats.length ? seats : usualSeats).slice(0, mostSeats);
  if (!nextDealer) return blankRound(terms, seated, null);
  if (dealer && seated.includes(dealer)) return blankRound(terms, seated, dealer);
  return blankRound(terms, seated, previous ? nextDealer(terms, previous, seated) : seated[0]);
}

/**
 * With the seats, dealer and terms that wait for it.
 * @param {Session} session @param {Round} finished
 */
export function followingRound(session, finished) {
  const chosen = { seats: session.next_seats, dealer: session.next_dealer };
  const earlier = [...closedRounds(session), finished];
  return newRound(session.next_terms ?? finished.terms, finished, earlier, chosen);
}
