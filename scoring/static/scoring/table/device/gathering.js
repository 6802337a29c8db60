// The other tables of a night's gathering: as the ledger last had them, or as this device has.
import { boardOf } from "../night/scoring.js";
import { nightOf, queue } from "./store.js";

/** The night whose snapshot tells of the gathering, if any does. @param {Night} night @returns {Night} */
function rootOf(night) {
  const beside = !night.gathering && night.beside && nightOf(night.beside);
  return beside ? rootOf(beside) : night;
}

/** @param {Night} night */
const keyOf = (night) => rootOf(night).gathering?.uid ?? rootOf(night).uid;

/** @param {Night} night @returns {OtherTable} */
export const asTable = (night) => ({
  ...night,
  seats: night.ended
    ? []
    : night.next_seats.length
      ? night.next_seats
      : (night.rounds.at(-1)?.seats ?? []),
  totals: night.voided ? [] : boardOf(night).tally.totals,
});

/** @param {Night} night */
export function otherTables(night) {
  const [root, commands] = [rootOf(night), queue()];
  if (!root.gathering && !commands.some(({ beside }) => beside)) return [];
  const unsent = [...new Set(commands.map(({ night: uid }) => uid))].flatMap(
    (uid) => nightOf(uid) ?? [],
  );
  const own = [root, ...unsent].filter(
    (other) => other.uid !== night.uid && keyOf(other) === keyOf(night),
  );
  const tables = [...(root.gathering?.tables ?? []), ...own.map(asTable)];
  return [...new Map(tables.map((one) => [one.uid, one])).values()].filter(
    ({ uid }) => uid !== night.uid,
  );
}

/** Whether the ledger knows it or not. @param {Night} night */
export const isGathered = (night) => Boolean(night.gathering) || otherTables(night).length > 0;
