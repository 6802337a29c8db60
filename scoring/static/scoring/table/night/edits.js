// Every change to a night is an edit, so that one piece of code serves a tap, Undo and Redo.
import { Refusal, scoreRounds, scorerOf } from "./scoring.js";

/** Whatever the order of their keys. @param {any} one @param {any} other @returns {boolean} */
export function same(one, other) {
  if (!one || !other || typeof one !== "object") return one === other;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((k) => same(one[k], other[k]));
}

/**
 * Replaces `count` rounds from number `first` on, and sets the `chosen` settings.
 * @param {Night} night @param {number} first @param {number} count @param {Round[]} rounds
 * @param {Partial<Settings>} chosen @returns {Edit}
 */
export function editOf(night, first, count, rounds, chosen = {}) {
  const start = first - night.first;
  const settings =
    first === 1 && rounds.length ? { opening_terms: rounds[0].terms, ...chosen } : chosen;
  const names = /** @type {(keyof Settings)[]} */ (Object.keys(settings));
  const changed = names.filter((name) => !same(night[name], settings[name]));
  /** @param {Partial<Settings>} source */
  const taken = (source) => Object.fromEntries(changed.map((name) => [name, source[name]]));
  return {
    first,
    before: { rounds: night.rounds.slice(start, start + count), settings: taken(night) },
    after: { rounds, settings: taken(settings) },
  };
}

/**
 * Cash that is handed over in a round is a payment too, and comes and goes with that round.
 * @param {[string, number][]} besides @param {Round[]} rounds @param {number} sign
 */
export function withCash(besides, rounds, sign) {
  const balances = new Map(besides);
  for (const round of rounds) {
    for (const { payer, payee, amount } of scorerOf(round.terms).cash?.(round) ?? []) {
      balances.set(payer, (balances.get(payer) ?? 0) + sign * amount);
      balances.set(payee, (balances.get(payee) ?? 0) - sign * amount);
    }
  }
  return [...balances].filter(([, amount]) => amount);
}

/** @param {Night} night @param {Edit} edit @returns {Night} */
function applied(night, { first, before, after }) {
  const rounds = [...night.rounds];
  rounds.splice(first - night.first, before.rounds.length, ...after.rounds);
  const besides = withCash(withCash(night.besides, before.rounds, -1), after.rounds, 1);
  const edited = { ...night, ...after.settings, rounds, besides };
  scoreRounds(edited); // Refuses a round that cannot be.
  return edited;
}

/** @param {Night} night @param {string} key @param {Entry} entry @param {Edit} edit */
export function commit(night, key, entry, edit) {
  if (same(edit.before, edit.after)) throw new Refusal("changes-nothing");
  const step = { key, previous: night.undo.at(-1)?.key ?? null, entry, edit };
  return { ...applied(night, edit), undo: [...night.undo, step], redo: [], head: key };
}

/** @param {Step[]} stack @param {Command} command */
function topOf(stack, { target }) {
  const step = stack.at(-1);
  if (!step?.edit || step.key !== target) throw new Refusal("needs-server");
  return { step, edit: step.edit };
}

/** @param {Night} night @param {Command} command @returns {Night} */
export function undo(night, command) {
  const { step, edit } = topOf(night.undo, command);
  return {
    ...applied(night, { first: edit.first, before: edit.after, after: edit.before }),
    undo: night.undo.slice(0, -1),
    redo: [...night.redo, step],
    head: command.key,
  };
}

/** @param {Night} night @param {Command} command @returns {Night} */
export function redo(night, command) {
  const { step, edit } = topOf(night.redo, command);
  const rest = { redo: night.redo.slice(0, -1), head: command.key };
  if (step.previous !== (night.undo.at(-1)?.key ?? null)) {
    return { ...commit(night, command.key, step.entry, rebased(night, edit)), ...rest };
  }
  return { ...applied(night, edit), undo: [...night.undo, step], ...rest };
}

/**
 * An undone edit, for a night in which a win has been amended since. That win stays as it is now.
 * @param {Night} night @param {Edit} edit @returns {Edit}
 */
function rebased(night, { first, before, after }) {
  const rounds = after.rounds.map((round, offset) => {
    const was = before.rounds[offset]?.wins ?? [];
    const now = night.rounds[first - night.first + offset]?.wins;
    const wins = round.wins.map((win, place) => (same(win, was[place]) ? now[place] : win));
    return { ...round, wins };
  });
  return editOf(night, first, before.rounds.length, rounds, after.settings);
}
