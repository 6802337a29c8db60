// Every change to a session is an edit, so that one piece of code serves a tap, Undo and Redo.
import { Refusal, scoreRounds, scorerOf } from "./scoring.js";

/** Whatever the order of their keys. @param {any} one @param {any} other @returns {boolean} */
export function same(one, other) {
  if (!one || !other || typeof one !== "object") return one === other;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((k) => same(one[k], other[k]));
}

/**
 * Replaces `count` rounds from number `first` on, and sets the `chosen` settings.
 * @param {Session} session @param {number} first @param {number} count @param {Round[]} rounds
 * @param {Partial<Settings>} chosen @returns {Edit}
 */
export function editOf(session, first, count, rounds, chosen = {}) {
  const start = first - session.first;
  const settings =
    first === 1 && rounds.length ? { opening_terms: rounds[0].terms, ...chosen } : chosen;
  const names = /** @type {(keyof Settings)[]} */ (Object.keys(settings));
  const changed = names.filter((name) => !same(session[name], settings[name]));
  /** @param {Partial<Settings>} source */
  const taken = (source) => Object.fromEntries(changed.map((name) => [name, source[name]]));
  return {
    first,
    before: { rounds: session.rounds.slice(start, start + count), settings: taken(session) },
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

/** @param {Session} session @param {Edit} edit @returns {Session} */
function applied(session, { first, before, after }) {
  const rounds = [...session.rounds];
  rounds.splice(first - session.first, before.rounds.length, ...after.rounds);
  const besides = withCash(withCash(session.besides, before.rounds, -1), after.rounds, 1);
  const edited = { ...session, ...after.settings, rounds, besides };
  scoreRounds(edited); // Refuses a round that cannot be.
  return edited;
}

/** @param {Session} session @param {string} key @param {Tap} tap @param {Edit} edit */
export function commit(session, key, tap, edit) {
  if (same(edit.before, edit.after)) throw new Refusal("changes-nothing");
  const step = { key, previous: session.undo.at(-1)?.key ?? null, entry: tap, edit };
  return { ...applied(session, edit), undo: [...session.undo, step], redo: [], head: key };
}

/** @param {Step[]} stack @param {Command} command */
function topOf(stack, { target }) {
  const step = stack.at(-1);
  if (!step?.edit || step.key !== target) throw new Refusal("needs-server");
  return { step, edit: step.edit };
}

/** @param {Session} session @param {Command} command @returns {Session} */
export function undo(session, command) {
  const { step, edit } = topOf(session.undo, command);
  return {
    ...applied(session, { first: edit.first, before: edit.after, after: edit.before }),
    undo: session.undo.slice(0, -1),
    redo: [...session.redo, step],
    head: command.key,
  };
}

/** @param {Session} session @param {Command} command @returns {Session} */
export function redo(session, command) {
  const { step, edit } = topOf(session.redo, command);
  const rest = { redo: session.redo.slice(0, -1), head: command.key };
  if (step.previous !== (session.undo.at(-1)?.key ?? null)) {
    return { ...commit(session, command.key, step.entry, rebased(session, edit)), ...rest };
  }
  return { ...applied(session, edit), undo: [...session.undo, step], ...rest };
}

/**
 * An undone edit, for a session in which a win has been amended since. That win stays as it is now.
 * @param {Session} session @param {Edit} edit @returns {Edit}
 */
function rebased(session, { first, before, after }) {
  const rounds = after.rounds.map((round, offset) => {
    const was = before.rounds[offset]?.wins ?? [];
    const now = session.rounds[first - session.first + offset]?.wins;
    const wins = round.wins.map((win, place) => (same(win, was[place]) ? now[place] : win));
    return { ...round, wins };
  });
  return editOf(session, first, before.rounds.length, rounds, after.settings);
}
