// Who pays whom in a round of make ten. What a hand is worth, and why, is looked up in a table
// that the engine worked out: see scoring/games/make_ten/device.py.
import { Refusal } from "../../table/session/scoring.js";

/**
 * @typedef {{ points: number, hand: string, tags: string[], lines: string[] }} Value
 * @typedef {{ win: Win, value: Value, payers: string[] }} Payout
 * @typedef {{ incident: Incident, others: string[] }} Outcome
 * @typedef {RoundScore & { stillIn: string[], payouts: Payout[], outcomes: Outcome[],
 *   drawsNext?: string }} Score
 */

/**
 * Terms hold only the rules that are not the usual ones.
 * @param {any} data @param {Terms} terms @returns {Values}
 */
export const rulesOf = (data, terms) => ({ ...data.usual_rules, ...terms.rules });

/**
 * Null for an opening win that the house does not allow.
 * @param {any} data @param {Terms} terms
 * @param {Values} win
 * @param {{ inARow: boolean, byDealer: boolean }} how @returns {Value | null}
 */
export function handValue(data, terms, { red, opening, self_drawn }, { inARow, byDealer }) {
  const rules = rulesOf(data, terms);
  const house = data.scoring_settings.map((/** @type {string} */ name) => rules[name]).join();
  const way = (self_drawn ? 4 : 0) + (inARow ? 2 : 0) + (byDealer ? 1 : 0);
  return data.values[data.houses[house][opening || `${red}`]?.[way]] ?? null;
}

/**
 * Everyone else, in the direction of play.
 * @param {Values} rules @param {string[]} seats @param {string} player
 */
function playersAfter(rules, seats, player) {
  const place = seats.indexOf(player);
  const clockwise = [...seats.slice(place + 1), ...seats.slice(0, place)];
  return rules.direction === "clockwise" ? clockwise : clockwise.reverse();
}

/** @param {Win | Incident} event @returns {event is Incident} */
const isIncident = (event) => "kind" in event;

/** In the order in which they happened. @param {Round} round */
function eventsOf({ wins, incidents }) {
  /** @param {number} count */
  const after = (count) => incidents.filter((incident) => incident.after === count);
  const events = [...after(0), ...wins.flatMap((win, place) => [win, ...after(place + 1)])];
  return events.filter((event) => !event.voided);
}

/** @param {any} data @param {Round} round @param {any} memory @returns {Score} */
function score(data, round, memory) {
  const { terms, seats, dealer } = round;
  const rules = rulesOf(data, terms);
  const points = new Map(seats.map((player) => [player, 0]));
  /** @type {Payout[]} */
  const payouts = [];
  /** @type {Outcome[]} */
  const outcomes = [];
  let stillIn = seats;

  /** @param {string} player @param {string[]} others @param {number} each */
  function collect(player, others, each) {
    for (const other of others) points.set(other, (points.get(other) ?? 0) - each);
    points.set(player, (points.get(player) ?? 0) + each * others.length);
  }

  for (const event of eventsOf(round)) {
    const { player } = event;
    if (!seats.includes(player)) throw new Refusal("needs-seat", { player });
    if (!stillIn.length) throw new Refusal("round-over");
    if (!stillIn.includes(player)) throw new Refusal("not-in-round", { player });
    const others = stillIn.filter((other) => other !== player);
    if (isIncident(event)) {
      outcomes.push({ incident: event, others });
      if (event.kind === "penalty") collect(player, others, -event.points);
      else stillIn = others.length > 1 ? others : [];
      continue;
    }
    const isFirst = !payouts.length;
    const how = { inARow: isFirst && player === memory.first_winner, byDealer: player === dealer };
    const value = handValue(data, terms, event, how);
    if (!value || (event.opening && !(isFirst && how.byDealer))) throw new Refusal("no-opening");
    payouts.push({ win: event, value, payers: others });
    collect(player, others, value.points);
    stillIn = rules.play === "single" || event.opening || others.length === 1 ? [] : others;
  }

  const winners = payouts.map(({ win }) => win.player);
  const inLine = winners.length ? playersAfter(rules, seats, winners[winners.length - 1]) : [];
  const run = winners[0] === memory.first_winner ? memory.run + 1 : 1;
  return {
    points,
    winners,
    payouts,
    outcomes,
    stillIn,
    isOver: !stillIn.length,
    drawsNext: inLine.find((player) => stillIn.includes(player)),
    memory: winners.length ? { first_winner: winners[0], run } : {},
  };
}

/** @param {Round} round @param {Tap} tap */
function withIncident(round, { kind, player, points = 0 }) {
  const incident = { kind, player, points, after: round.wins.length, voided: false };
  return { ...round, incidents: [...round.incidents, incident] };
}

/** @param {any} data @returns {Scorer<Score>} */
export const makeScorer = (data) => ({
  mostSeats: data.most_seats,
  score: (round, memory) => score(data, round, memory),
  nextDealer(terms, previous, seats) {
    const due = previous.wins.find((win) => !win.voided)?.player ?? previous.dealer ?? "";
    const inLine = [due, ...playersAfter(rulesOf(data, terms), previous.seats, due)];
    return inLine.find((player) => seats.includes(player)) ?? seats[0];
  },
  taps: {
    win(round, { player, red = null, self_drawn = false, opening = "" }) {
      const win = { player, red, self_drawn, opening, voided: false };
      return { ...round, wins: [...round.wins, win] };
    },
    self_drawn(round, { player, on }) {
      /** @param {Win} win */
      const amended = (win) =>
        win.player === player && !win.voided ? { ...win, self_drawn: on } : win;
      return { ...round, wins: round.wins.map(amended) };
    },
    penalty: withIncident,
    left: withIncident,
    ran_out: (round) => round,
  },
});
