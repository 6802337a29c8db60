// One round being entered on the score pad, in any of its ways. Each keeps what was typed.

import { Column } from "../../table/screens/keypad.js";
import { apportion, exact, hundredths, sum } from "../../table/session/points.js";

/** @typedef {"order" | "winner" | "amounts" | "payouts"} Way */

/** How many times the amount a payer pays, in the order that taps go through. */
const TIMES = [1, 2, 0];

/** +2, +1, −1, −2 for four, and likewise for any number. @param {number} count */
export function evenPayouts(count) {
  const half = Array.from({ length: Math.floor(count / 2) }, (_, place) => place + 1);
  return [...[...half].reverse(), ...(count % 2 ? [0] : []), ...half.map((points) => -points)];
}

/** The row that is filled in by itself, as the last one left empty, or −1. @param {Column} column */
export function restOf({ numbers }) {
  const place = numbers.indexOf(null);
  return place === numbers.lastIndexOf(null) && !numbers.some(Number.isNaN) ? place : -1;
}

export class Sheet {
  /**
   * @param {string[]} seats @param {string} first Whose seat was tapped.
   * @param {number[]} payouts Empty where the game has none yet.
   * @param {{ currency: string, most: number }} unit
   */
  constructor(seats, first, payouts, unit) {
    this.seats = seats;
    this.payouts = payouts;
    this.order = [first];
    this.winners = [first];
    /** @type {Map<string, number>} */
    this.times = new Map();
    this.columns = {
      amounts: new Column(seats.length, unit),
      winner: new Column(1, { ...unit, isSigned: false }),
      payouts: new Column(seats.length, unit),
    };
    this.columns.amounts.at = seats.indexOf(first);
  }

  /** What is typed stays with its player. @param {string[]} seats The same people. */
  reseat(seats) {
    const { amounts } = this.columns;
    amounts.typed = seats.map((player) => amounts.typed[this.seats.indexOf(player)]);
    amounts.at = seats.indexOf(this.seats[amounts.at]);
    this.seats = seats;
  }

  /** Players by finishing place. The last follows from the others. */
  get places() {
    const unplaced = this.seats.filter((player) => !this.order.includes(player));
    return unplaced.length === 1 ? [...this.order, ...unplaced] : this.order;
  }

  get payers() {
    return this.seats.filter((player) => !this.winners.includes(player));
  }

  /** @param {string} payer */
  timesOf(payer) {
    return this.times.get(payer) ?? TIMES[0];
  }

  /** @param {string} payer */
  tapPayer(payer) {
    this.times.set(payer, TIMES[(TIMES.indexOf(this.timesOf(payer)) + 1) % TIMES.length]);
  }

  /** @param {Way} way @param {number} row */
  tap(way, row) {
    const player = this.seats[row];
    if (way === "order") {
      const place = this.order.indexOf(player);
      this.order = place < 0 ? [...this.order, player] : this.order.slice(0, place);
    } else if (way === "winner") {
      const others = this.winners.filter((one) => one !== player);
      this.winners = others.length < this.winners.length ? others : [...others, player];
    } else {
      this.columns[way].at = row;
    }
  }

  /** For each row; null where it is not known yet. @param {Way} way @returns {(number | null)[]} */
  scores(way) {
    if (way === "order")
      return this.seats.map((player) => this.payouts[this.places.indexOf(player)] ?? null);
    if (way === "winner") return this.#winnings();
    const column = this.columns[way];
    const { numbers } = column;
    const rest = 0 - sum(numbers.map(Number));
    return numbers.map((number, row) =>
      row === restOf(column) ? rest : Number.isNaN(number) ? null : number,
    );
  }

  /** The winners share evenly what the others pay. */
  #winnings() {
    const { numbers, currency } = this.columns.winner;
    const { seats, winners, payers } = this;
    const each = currency ? Number(numbers[0]) : hundredths(Number(numbers[0]));
    const pot = each * sum(payers.map((payer) => this.timesOf(payer)));
    if (!pot || !winners.length) return seats.map(() => null);
    /** @type {[string, bigint][]} */
    const shares = seats.map((player) => [
      player,
      BigInt(winners.includes(player) ? pot : -each * this.timesOf(player) * winners.length),
    ]);
    const units = [...apportion(shares, BigInt(winners.length), seats).values()];
    return currency ? units : units.map((one) => exact(one / 100));
  }
}
