// A night on this device is the server's last snapshot of it, plus the queue of unsent commands.
import { applyCommand } from "../night/commands.js";
import { Refusal } from "../night/scoring.js";
import { changed, read, readAll, remove, write } from "./storage.js";

/** @type {Catalogue} */
const NO_CATALOGUE = { players: [], recent: [], nights: [], asks_time_zone: false, etag: "" };

/** How far the server's clock was ahead of this one, at its last reply. */
let serverAheadMs = 0;

/** Scorekeepers compare the times of their taps, so none goes by its own clock alone. */
export const ledgerTime = () => Date.now() + serverAheadMs;

/** @param {number} length */
export function randomHex(length) {
  const bytes = crypto.getRandomValues(new Uint8Array(length / 2));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Every key of this device starts with it, which tells its steps from another scorekeeper's. */
export function deviceMark() {
  if (!read("mark")) write("mark", randomHex(8));
  return /** @type {string} */ (read("mark"));
}

/** @returns {Catalogue} */
export const catalogue = () => read("catalogue") ?? NO_CATALOGUE;

/** @param {string} uid @returns {(Night & { landed: string[] }) | undefined} */
export const snapshot = (uid) => read(`night:${uid}`);

/** Oldest first. @param {string} [uid] @returns {Command[]} */
export function queue(uid) {
  const commands = readAll("command").filter((command) => !uid || command.night === uid);
  return commands.sort((one, other) => one.order - other.order);
}

/** @type {Map<string, { base?: Night, commands: Command[], night?: Night }>} */
const replays = new Map();

/** @param {string} uid @returns {Night | undefined} */
export function nightOf(uid) {
  const base = snapshot(uid);
  // Another tab stores a snapshot a moment before it removes the commands that are in it.
  const commands = queue(uid).filter(({ key }) => !base?.landed.includes(key));
  const last = replays.get(uid);
  const goesOn = last && last.base === base && last.commands.every((c, n) => c === commands[n]);
  const night = goesOn
    ? commands.slice(last.commands.length).reduce(replay, last.night)
    : commands.reduce(replay, base);
  replays.set(uid, { base, commands, night });
  return night;
}

/**
 * A command that no longer fits is left out of the picture, and stays in the queue for the server.
 * @param {Night | undefined} night @param {Command} command
 */
function replay(night, command) {
  try {
    return applyCommand(night, command);
  } catch (error) {
    if (error instanceof Refusal) return night;
    throw error;
  }
}

/** Newest first. @returns {Night[]} */
export function nights() {
  const uids = [...readAll("night").map(({ uid }) => uid), ...queue().map(({ night }) => night)];
  const found = [...new Set(uids)].flatMap((uid) => nightOf(uid) ?? []);
  return found.sort((one, other) => Date.parse(other.started_at) - Date.parse(one.started_at));
}

/**
 * Throws a `Refusal`, and keeps nothing, if it cannot be.
 * @param {string} uid @param {Entry} entry
 */
export function enqueue(uid, entry) {
  const night = nightOf(uid);
  const command = {
    ...entry,
    key: deviceMark() + randomHex(24),
    night: uid,
    follows: night?.head ?? null,
    at: new Date(ledgerTime()).toISOString(),
    order: Math.max(Date.now(), (queue().at(-1)?.order ?? 0) + 1),
  };
  const after = entry.on_server ? night : applyCommand(night, command);
  write(`command:${command.key}`, { ...command, table: tableOf(night ?? after, after) });
  changed();
}

/**
 * Where a command was made. With this it can land even after a rename, a merge or a restore.
 * @param {Night | undefined} night @param {Night | undefined} after
 */
function tableOf(night, after) {
  const { seats = [], dealer = null, terms = night?.opening_terms } = night?.rounds.at(-1) ?? {};
  const known = new Map([...catalogue().players, ...(night?.ids ?? [])]);
  const ids = [...known].filter(([name]) => after?.roster.includes(name));
  const { name, currency, last_entry } = night ?? {};
  return { name, currency, seats, dealer, terms, ids, last_entry };
}

/**
 * @param {Reply} reply
 * @param {Map<string, string>} etags Of the snapshots that were held when it was asked for.
 */
export function accept(reply, etags) {
  serverAheadMs = Date.parse(reply.now) - Date.now();
  const landed = new Set(reply.landed);
  for (const night of reply.nights) {
    const unsent = queue(night.uid);
    const confirmed = unsent.filter(({ key }) => landed.has(key)).map(({ key }) => key);
    // A queue stays on the snapshot that it was made on, and another tab's may be newer than this.
    const isNews = !unsent.length && snapshot(night.uid)?.etag === etags.get(night.uid);
    if (confirmed.length || isNews) write(`night:${night.uid}`, { ...night, landed: confirmed });
  }
  if (reply.foreseen) addToSnapshot(read(`command:${reply.landed[0]}`), reply.foreseen);
  for (const key of landed) remove(`command:${key}`);
  if (reply.catalogue) {
    write("catalogue", reply.catalogue);
    dropSnapshots(reply.catalogue.nights);
  }
}

/** @param {Command | undefined} command Another tab may have dealt with it. @param {string} etag */
function addToSnapshot(command, etag) {
  const base = command && snapshot(command.night);
  if (!command || !base || base.landed.includes(command.key)) return;
  const night = replay(base, { ...command, table: undefined });
  // Without the etag, the next poll brings the server's own.
  const isAdded = base.head === command.follows && night?.head === command.key;
  write(`night:${base.uid}`, {
    ...(isAdded ? night : base),
    etag: isAdded ? etag : "",
    landed: [command.key],
  });
}

export const heldEtags = () => new Map(readAll("night").map(({ uid, etag }) => [uid, etag]));

/** @param {string[]} kept */
function dropSnapshots(kept) {
  for (const { uid } of readAll("night")) {
    if (!kept.includes(uid) && !queue(uid).length) remove(`night:${uid}`);
  }
}

/** For a device that is no longer paired. Its unsent taps stay. */
export function forgetLedger() {
  for (const { uid } of readAll("night")) remove(`night:${uid}`);
  remove("catalogue");
}
