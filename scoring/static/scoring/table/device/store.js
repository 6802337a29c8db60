// A night on this device is the server's last snapshot of it, plus the queue of unsent commands.
import { applyCommand } from "../night/commands.js";
import { colours, directory } from "../night/names.js";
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

/** Payments follow nothing. @param {Command} command */
const isPlay = ({ kind }) => kind !== "pay" && kind !== "unpay";

/** Those that have not been taken back. @param {Command[]} commands */
export function paymentsIn(commands) {
  const takenBack = commands.filter(({ kind }) => kind === "unpay").map(({ target }) => target);
  return commands.filter(({ kind, key }) => kind === "pay" && !takenBack.includes(key));
}

/** The catalogue's are the newest, and a command's the oldest. */
export function learnNames() {
  const sources = [
    ...readAll("command").map(({ table }) => table),
    ...readAll("night"),
    catalogue(),
  ];
  for (const [uid, name] of sources.flatMap((source) => source?.names ?? []))
    directory.set(uid, name);
  for (const own of sources.flatMap((source) => source?.colours ?? [])) colours.set(own[0], own);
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
  // It was handed over by another device, and made on that one's screen.
  if (night && isPlay(command) && command.follows !== night.head) return night;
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
 * What the screen showed. With this a command can land after a rename, a merge or a restore.
 * @param {Night | undefined} night @param {Night | undefined} after
 */
export function tableOf(night, after) {
  const round = night?.rounds.at(-1);
  const {
    seats = [],
    dealer = null,
    terms = night?.opening_terms,
    wins,
    incidents,
    moves,
  } = round ?? {};
  const others = after?.besides.map(([player]) => player) ?? [];
  const present = new Set([...(night?.roster ?? []), ...(after?.roster ?? []), ...others]);
  const names = [...present].filter((player) => directory.has(player));
  // A player from a released page's snapshot has no uid, and goes by name and id.
  const known = new Map([...catalogue().players, ...(night?.ids ?? [])]);
  const ids = [...known].filter(([player]) => present.has(player) && !directory.has(player));
  const { name, currency, last_entry, last_entry_at } = night ?? {};
  return {
    ...{ name, currency, last_entry, last_entry_at, seats, dealer, terms, wins, incidents, ids },
    moves,
    names: names.map((player) => [player, directory.get(player)]),
  };
}

/**
 * @param {Reply} reply
 * @param {Map<string, string>} etags Of the snapshots that were held when it was asked for.
 */
export function accept(reply, etags) {
  serverAheadMs = Date.parse(reply.now) - Date.now();
  const landed = new Set(reply.landed);
  const fresh = new Map(reply.nights.map((night) => [night.uid, night]));
  const confirmed = queue().filter(({ key }) => landed.has(key));
  for (const uid of new Set([...fresh.keys(), ...confirmed.map(({ night }) => night)])) {
    const [night, unsent] = [fresh.get(uid), queue(uid)];
    const own = confirmed.filter((command) => command.night === uid);
    // A queue stays on the screen that it was made on, and another tab's may be newer than this.
    const goesOn = unsent.length > own.length;
    const isNews = !unsent.length && snapshot(uid)?.etag === etags.get(uid);
    if (own.length && (goesOn || reply.foreseen)) addToSnapshot(own, reply.foreseen, night);
    else if (!night) remove(`night:${uid}`);
    else if (own.length || isNews || !nightOf(uid))
      write(`night:${uid}`, { ...night, landed: own.map(({ key }) => key) });
  }
  for (const key of landed) remove(`command:${key}`);
  if (reply.catalogue) {
    write("catalogue", reply.catalogue);
    dropSnapshots(reply.catalogue.nights);
  } else {
    renameInCatalogue(new Map(reply.nights.flatMap(({ names = [] }) => names)));
  }
}

/**
 * Keeps the device's own result of commands that have landed.
 * @param {Command[]} commands @param {string} etag The ledger's, if it has just that result.
 * @param {Night} [fresh]
 */
function addToSnapshot(commands, etag, fresh) {
  const base = snapshot(commands[0].night);
  // Another tab may have dealt with them.
  const added = commands.filter(({ key }) => !base?.landed.includes(key));
  /** @type {Night | undefined} */
  const night = added.map((one) => ({ ...one, table: undefined })).reduce(replay, base);
  if (!night || !added.length) return;
  const besides = new Map(night.besides);
  for (const { payer, payee, amount } of paymentsIn(added)) {
    besides.set(payer, (besides.get(payer) ?? 0) + amount);
    besides.set(payee, (besides.get(payee) ?? 0) - amount);
  }
  const names = added.flatMap(({ table }) => table?.names ?? []);
  write(`night:${night.uid}`, {
    ...night,
    ...(fresh && { id: fresh.id, urls: fresh.urls, gathering: fresh.gathering, beside: undefined }),
    besides: [...besides],
    marks: [...(night.marks ?? []), ...paymentsIn(added)],
    names: [...new Map([...names, ...(night.names ?? [])])],
    // Without the etag, the next poll brings the server's own.
    etag: night.head === added.at(-1)?.key ? etag : "",
    landed: commands.map(({ key }) => key),
  });
}

/** @param {Map<string, string>} latest */
function renameInCatalogue(latest) {
  const { names = [] } = catalogue();
  if (!names.some(([uid, name]) => (latest.get(uid) ?? name) !== name)) return;
  const renamed = names.map(([uid, name]) => [uid, latest.get(uid) ?? name]);
  write("catalogue", { ...catalogue(), names: renamed });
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
