// Points with two decimals, and money that does not divide, as in scoring/base/points.py.

/** @param {number} points */
export const hundredths = (points) => Math.round(points * 100);

/** Without the error that adding leaves. @param {number} points */
export const exact = (points) => (Number.isInteger(points) ? points : hundredths(points) / 100) + 0;

/** @param {number[]} numbers */
export const sum = (numbers) => exact(numbers.reduce((total, number) => total + number, 0));

/**
 * Whole units that add up to zero. Those left over go to the largest remainders, in `order`.
 * @param {[string, bigint][]} shares Each `parts` times too large. @param {bigint} parts
 * @param {string[]} order @returns {Map<string, number>}
 */
export function apportion(shares, parts, order) {
  const rounded = shares.map(([player, share]) => {
    const rest = ((share % parts) + parts) % parts;
    return { player, rest, units: Number((share - rest) / parts) };
  });
  const left = -sum(rounded.map(({ units }) => units));
  const neediest = [...rounded].sort(
    (one, other) =>
      Number(other.rest - one.rest) || order.indexOf(one.player) - order.indexOf(other.player),
  );
  for (const one of neediest.slice(0, left)) one.units += 1;
  return new Map(rounded.map(({ player, units }) => [player, units]));
}

/** @param {Map<string, number>} points @param {number} stake @param {string[]} order */
export function atStake(points, stake, order) {
  /** @type {[string, bigint][]} */
  const shares = [...points].map(([player, one]) => [
    player,
    BigInt(hundredths(one)) * BigInt(stake),
  ]);
  return apportion(shares, 100n, order);
}
