// A session on this device is the server's last snapshot of it, plus the queue of unsent commands.
import { applyCommand } from "../session/commands.js";
import { colours, directory } from "../session/names.js";
import { Refusal } from "../session/scoring.js";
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

/** @param {string} uid @returns {(Session & { landed: string[] }) | undefined} */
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

/** @type {Map<string, { base?: Session, commands: Command[], session?: Session }>} */
const replays = new Map();

/** @param {string} uid @returns {Session | undefined} */
export function sessionOf(uid) {
  const base = snapshot(uid);
  // Another tab stores a snapshot a moment before it removes the commands that are in it.
  const commands = queue(uid).filter(({ key }) => !base?.landed.includes(key));
  const last = replays.get(uid);
  const goesOn = last && last.base === base && last.commands.every((c, n) => c === commands[n]);
  const session = goesOn
    ? commands.slice(last.commands.length).reduce(replay, last.session)
    : commands.reduce(replay, base);
  replays.set(uid, { base, commands, session });
  return session;
}

/**
 * A command that no longer fits is left out of the picture, and stays in the queue for the server.
 * @param {Session | undefined} session @param {Command} command
 */
function replay(session, command) {
  // It was handed over by another device, and made on that one's screen.
  if (session && isPlay(command) && command.follows !== session.head) return session;
  try {
    return applyCommand(session, command);
  } catch (error) {
    if (error instanceof Refusal) return session;
    throw error;
  }
}

/** Newest first. @returns {Session[]} */
export function sessions() {
  const uids = [...readAll("night").map(({ uid }) => uid), ...queue().map((one) => one.night)];
  const found = [...new Set(uids)].flatMap((uid) => sessionOf(uid) ?? []);
  return found.sort((one, other) => Date.parse(other.started_at) - Date.parse(one.started_at));
}

/**
 * Throws a `Refusal`, and keeps nothing, if it cannot be.
 * @param {string} uid @param {Tap} tap
 */
export function enqueue(uid, tap) {
  const session = sessionOf(uid);
  const command = {
    ...tap,
    key: deviceMark() + randomHex(24),
    night: uid,
    follows: session?.head ?? null,
    at: new Date(ledgerTime()).toISOString(),
    order: Math.max(Date.now(), (queue().at(-1)?.order ?? 0) + 1),
  };
  const after = tap.on_server ? session : applyCommand(session, command);
  write(`command:${command.key}`, { ...command, table: tableOf(session ?? after, after) });
  changed();
}

/**
 * What the screen showed. With this a command can land after a rename, a merge or a restore.
 * @param {Session | undefined} session @param {Session | undefined} after
 */
function tableOf(session, after) {
  const round = session?.rounds.at(-1);
  const {
    seats = [],
    dealer = null,
    terms = session?.opening_terms,
    wins,
    incidents,
    moves,
  } = round ?? {};
  const others = after?.besides.map(([player]) => player) ?? [];
  const present = new Set([...(session?.roster ?? []), ...(after?.roster ?? []), ...others]);
  const names = [...present].filter((player) => directory.has(player));
  // A player from a released page's snapshot has no uid, and goes by name and id.
  const known = new Map([...catalogue().players, ...(session?.ids ?? [])]);
  const ids = [...known].filter(([player]) => present.has(player) && !directory.has(player));
  const { name, currency, last_entry, last_entry_at } = session ?? {};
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
  const fresh = new Map(reply.nights.map((session) => [session.uid, session]));
  const confirmed = queue().filter(({ key }) => landed.has(key));
  for (const uid of new Set([...fresh.keys(), ...confirmed.map((one) => one.night)])) {
    const [session, unsent] = [fresh.get(uid), queue(uid)];
    const own = confirmed.filter((command) => command.night === uid);
    // A queue stays on the screen that it was made on, and another tab's may be newer than this.
    const goesOn = unsent.length > own.length;
    const isNews = !unsent.length && snapshot(uid)?.etag === etags.get(uid);
    if (own.length && (goesOn || reply.foreseen)) addToSnapshot(own, reply.foreseen, session);
    else if (!session) remove(`night:${uid}`);
    else if (own.length || isNews || !sessionOf(uid))
      write(`night:${uid}`, { ...session, landed: own.map(({ key }) => key) });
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
 * @param {Session} [fresh]
 */
function addToSnapshot(commands, etag, fresh) {
  const base = snapshot(commands[0].night);
  // Another tab may have dealt with them.
  const added = commands.filter(({ key }) => !base?.landed.includes(key));
  /** @type {Session | undefined} */
  const session = added.map((one) => ({ ...one, table: undefined })).reduce(replay, base);
  if (!session || !added.length) return;
  const besides = new Map(session.besides);
  for (const { payer, payee, amount } of paymentsIn(added)) {
    besides.set(payer, (besides.get(payer) ?? 0) + amount);
    besides.set(payee, (besides.get(payee) ?? 0) - amount);
  }
  const names = added.flatMap(({ table }) => table?.names ?? []);
  write(`night:${session.uid}`, {
    ...session,
    ...(fresh && { id: fresh.id, urls: fresh.urls, gathering: fresh.gathering, beside: undefined }),
    besides: [...besides],
    marks: [...(session.marks ?? []), ...paymentsIn(added)],
    names: [...new Map([...names, ...(session.names ?? [])])],
    // Without the etag, the next poll brings the server's own.
    etag: session.head === added.at(-1)?.key ? etag : "",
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
