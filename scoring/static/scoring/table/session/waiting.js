// What waits for the next round, after a change to this one, as in scoring/games/waiting.py.
import { same } from "./edits.js";

/** @param {string[]} these @param {string[]} those */
const onlyIn = (these, those) => these.filter((one) => !those.includes(one));

/**
 * For each who gets up, who sits down.
 * @param {string[]} was @param {string[]} now @returns {[string, string][]}
 */
function handedOn(was, now) {
  const coming = onlyIn(now, was);
  return onlyIn(was, now)
    .slice(0, coming.length)
    .map((old, place) => [old, coming[place]]);
}

/** @param {string[]} seats @param {[string, string][]} chairs */
const takenOver = (seats, chairs) => seats.map((one) => new Map(chairs).get(one) ?? one);

/** @param {string[]} seats @param {string[]} was @param {string[]} waiting */
function withComingsAndGoings(seats, was, waiting) {
  const chairs = handedOn(was, waiting).filter(([, next]) => !seats.includes(next));
  const changed = onlyIn(takenOver(seats, chairs), onlyIn(was, waiting));
  for (const one of onlyIn(waiting, [...was, ...changed]))
    changed.splice(waiting.indexOf(one), 0, one);
  return changed;
}

/**
 * Makes on `now` the change that led from `was` to `waiting`.
 * @param {string[]} was @param {string[]} now @param {string[]} waiting
 */
export function carriedSeats(was, now, waiting) {
  // Whoever has just taken a chair takes over its plans too.
  const chairs = handedOn(was, now).filter(
    ([old, next]) => waiting.includes(old) && !waiting.includes(next),
  );
  const [from, to] = [takenOver(was, chairs), takenOver(waiting, chairs)];
  const seats = withComingsAndGoings(now, from, to);
  if (same(withComingsAndGoings(from, from, to), to)) return seats;
  const inOrder = to.filter((one) => seats.includes(one));
  return seats.map((one) => (to.includes(one) && inOrder.shift()) || one);
}

/**
 * A new stake and new rules add up. Otherwise what waits stays as it was chosen.
 * @param {Terms} was @param {Terms} now @param {Terms} waiting @returns {Terms}
 */
export function carriedTerms(was, now, waiting) {
  /** @param {Terms} staked @param {Terms} ruled */
  const added = (staked, ruled) =>
    same({ ...staked, stake: was.stake }, was) &&
    same({ ...ruled, rules: was.rules }, was) && { ...ruled, stake: staked.stake };
  return added(waiting, now) || added(now, waiting) || waiting;
}
