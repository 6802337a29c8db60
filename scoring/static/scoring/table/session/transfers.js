// The fewest transfers that clear a session, by the method of scoring/base/settlement.py.

const EXACT_UP_TO = 16;

/** @typedef {[player: string, balance: number][]} Balances */
/** @typedef {{ payer: string, payee: string, amount: number }} Transfer */

/** Largest first. A positive balance is owed to its player. @param {Balances} balances */
export function settle(balances) {
  return [...groups(balances)].flatMap(clear).sort((one, other) => other.amount - one.amount);
}

/** Those who pay in come first. @param {string} host @param {Balances} balances */
export const settleThrough = (host, balances) =>
  balances
    .filter(([player, amount]) => amount && player !== host)
    .sort(
      ([, one], [, other]) => Math.sign(one) - Math.sign(other) || Math.abs(other) - Math.abs(one),
    )
    .map(([player, amount]) =>
      amount > 0
        ? { payer: host, payee: player, amount }
        : { payer: player, payee: host, amount: -amount },
    );

/**
 * A zero-sum group of k players needs k − 1 transfers, so the most groups need the fewest.
 * @param {Balances} balances @returns {Generator<Balances>}
 */
function* groups(balances) {
  /** @type {Balances} */
  const rest = [];
  for (const [player, amount] of balances) {
    const opposite = rest.findIndex(([, other]) => other === -amount);
    if (opposite >= 0) yield [[player, amount], ...rest.splice(opposite, 1)];
    else if (amount) rest.push([player, amount]);
  }
  if (rest.length > EXACT_UP_TO) yield rest;
  else yield* mostGroups(rest);
}

/** @param {Balances} balances @returns {Generator<Balances>} */
function* mostGroups(balances) {
  // Both lists are indexed by a subset of the players, as a bit mask.
  const sums = balances.reduce((all, [, amount]) => all.concat(all.map((n) => n + amount)), [0]);
  const most = [0];
  const bits = balances.map((_, place) => 1 << place);
  /** @param {number} subset */
  const bestToDrop = (subset) =>
    bits
      .filter((bit) => subset & bit)
      .reduce((best, bit) => (most[subset ^ bit] > most[subset ^ best] ? bit : best));
  for (let subset = 1; subset < sums.length; subset++) {
    most[subset] = most[subset ^ bestToDrop(subset)] + (sums[subset] ? 0 : 1);
  }

  let group = [];
  for (let subset = sums.length - 1; subset; ) {
    const bit = bestToDrop(subset);
    group.push(balances[bits.indexOf(bit)]);
    subset ^= bit;
    if (!sums[subset]) {
      yield group;
      group = [];
    }
  }
}

/** @param {Balances} group @returns {Transfer[]} */
function clear(group) {
  const left = group.map(([, amount]) => amount);
  const transfers = [];
  while (Math.min(...left) < 0 && Math.max(...left) > 0) {
    const payer = left.indexOf(Math.min(...left));
    const payee = left.indexOf(Math.max(...left));
    const amount = Math.min(-left[payer], left[payee]);
    transfers.push({ payer: group[payer][0], payee: group[payee][0], amount });
    left[payer] += amount;
    left[payee] -= amount;
  }
  return transfers;
}
