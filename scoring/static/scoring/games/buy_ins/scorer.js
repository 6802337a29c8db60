// One sitting of a game with chips, as in scoring/games/buy_ins/sitting.py.
import { apportion, sum } from "../../table/session/points.js";
import { movesOf, Refusal } from "../../table/session/scoring.js";

/**
 * One player's part in it. `last` is their latest cash-out, or their net where that was typed.
 * @typedef {{ buyIns: number, bought: number, out: number, last: number | null, hasChips: boolean }} Stack
 */
/**
 * @typedef {object} Sitting
 * @property {Map<string, Stack>} stacks Of everyone who has played.
 * @property {boolean} isTyped Whether it has nets in place of chips.
 * @property {boolean} isCounted
 * @property {number} off Cashed out less bought in.
 * @property {string} [banker]
 * @property {Move} [sharedBy]
 */

const COUNTS = ["buy_in", "cash_out", "recount", "net"];

/** @param {Stack} stack */
export const netOf = ({ out, bought }) => out - bought;

/** @param {Stack} stack @param {Move} move @param {string} player @returns {Stack} */
function counted(stack, { kind, amount }, player) {
  const { buyIns, bought, out, last, hasChips } = stack;
  if (kind === "buy_in")
    return { ...stack, buyIns: buyIns + 1, bought: bought + amount, hasChips: true };
  if (kind === "cash_out" ? !hasChips : kind === "recount" && last === null)
    throw new Refusal("no-chips", { player });
  if (kind === "cash_out") return { ...stack, out: out + amount, last: amount, hasChips: false };
  return { ...stack, out: out - (last ?? 0) + amount, last: amount };
}

/** @param {string[]} seats @param {Move[]} moves @returns {Sitting} */
export function sittingOf(seats, moves) {
  /** @type {Map<string, Stack>} */
  const stacks = new Map();
  const counts = moves.filter(({ kind }) => COUNTS.includes(kind));
  for (const player of moves.flatMap(({ players }) => players))
    if (!seats.includes(player)) throw new Refusal("keeps-seat", { player });
  for (const move of counts) {
    for (const player of move.players) {
      const stack = stacks.get(player) ?? {
        buyIns: 0,
        bought: 0,
        out: 0,
        last: null,
        hasChips: false,
      };
      stacks.set(player, counted(stack, move, player));
    }
  }
  const latest = (/** @type {string} */ wanted) =>
    moves.filter(({ kind }) => kind === wanted).at(-1);
  const [isTyped, sharedBy] = [Boolean(latest("net")), latest("shared_by")];
  const isMixed = isTyped && counts.some(({ kind }) => kind !== "net");
  if (isMixed || sharedBy?.players.some((player) => !stacks.has(player)))
    throw new Refusal("other-seats");
  return {
    stacks,
    isTyped,
    isCounted: stacks.size > 0 && ![...stacks.values()].some(({ hasChips }) => hasChips),
    off: sum([...stacks.values()].map(netOf)),
    banker: latest("banker")?.players[0],
    sharedBy,
  };
}

/** Each player's share, `parts` times too large, once any difference is borne. @param {Sitting} sitting */
function resultsOf({ stacks, off, sharedBy }) {
  const nets = [...stacks].map(([player, stack]) => ({ player, net: netOf(stack) }));
  const byWinnings = sharedBy?.who === "winners" && nets.some(({ net }) => net > 0);
  const bearers = sharedBy?.players.length ? sharedBy.players : [...stacks.keys()];
  const weights = nets.map(({ player, net }) =>
    byWinnings ? Math.max(net, 0) : Number(bearers.includes(player)),
  );
  const parts = BigInt(sum(weights));
  /** @type {[string, bigint][]} */
  const shares = nets.map(({ player, net }, place) => [
    player,
    BigInt(net) * parts - BigInt(off) * BigInt(weights[place]),
  ]);
  return { shares, parts };
}

/** @param {any} data @returns {Scorer} */
export const makeScorer = (data) => ({
  mostSeats: data.most_seats,
  shapes: [...COUNTS, "shared_by", "banker", "cash"],
  isOneSitting: true,
  isInMoney: () => true,
  cash: (round) =>
    movesOf(round)
      .filter(({ kind }) => kind === "cash")
      .map(({ players: [payer, payee], amount }) => ({ payer, payee, amount })),
  score(round, memory, roster) {
    const sitting = sittingOf(round.seats, movesOf(round));
    const points = new Map(round.seats.map((player) => [player, 0]));
    if (!sitting.isCounted || (sitting.off && !sitting.sharedBy))
      return {
        points,
        money: new Map(),
        winners: [],
        isOver: false,
        lacking: "cash-out-first",
        memory,
      };
    const { shares, parts } = resultsOf(sitting);
    const leading = shares.filter(
      ([, share]) => share > 0n && shares.every(([, other]) => other <= share),
    );
    return {
      points,
      money: apportion(shares, parts, roster),
      winners: round.seats.filter((player) => new Map(leading).has(player)),
      isOver: true,
      memory: { has_played: true },
    };
  },
});
