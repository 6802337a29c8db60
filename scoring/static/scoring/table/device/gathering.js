// The other tables of a session's gathering: as the ledger last had them, or as this device has.
import { boardOf } from "../session/scoring.js";
import { queue, sessionOf } from "./store.js";

/** The session whose snapshot tells of the gathering, if any does. @param {Session} session @returns {Session} */
function rootOf(session) {
  const beside = !session.gathering && session.beside && sessionOf(session.beside);
  return beside ? rootOf(beside) : session;
}

/** @param {Session} session */
const keyOf = (session) => rootOf(session).gathering?.uid ?? rootOf(session).uid;

/** @param {Session} session @returns {OtherTable} */
export const asTable = (session) => ({
  ...session,
  seats: session.ended
    ? []
    : session.next_seats.length
      ? session.next_seats
      : (session.rounds.at(-1)?.seats ?? []),
  totals: session.voided ? [] : boardOf(session).tally.totals,
});

/** @param {Session} session */
export function otherTables(session) {
  const [root, commands] = [rootOf(session), queue()];
  if (!root.gathering && !commands.some(({ beside }) => beside)) return [];
  const unsent = [...new Set(commands.map(({ night: uid }) => uid))].flatMap(
    (uid) => sessionOf(uid) ?? [],
  );
  const own = [root, ...unsent].filter(
    (other) => other.uid !== session.uid && keyOf(other) === keyOf(session),
  );
  const tables = [...(root.gathering?.tables ?? []), ...own.map(asTable)];
  return [...new Map(tables.map((one) => [one.uid, one])).values()].filter(
    ({ uid }) => uid !== session.uid,
  );
}

/** Whether the ledger knows it or not. @param {Session} session */
export const isGathered = (session) =>
  Boolean(session.gathering) || otherTables(session).length > 0;
