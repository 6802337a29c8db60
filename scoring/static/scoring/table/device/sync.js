// Sends the queue to the one endpoint, or with nothing to send asks whether anything has changed.
import { csrfHeader, renewCsrfToken } from "../../js/csrf.js";
import { showNotice } from "../../js/notice.js";
import { request } from "../../js/request.js";
import { say } from "../drawing/fill.js";
import { fetchQrs, keepOnlyQrs } from "./qrs.js";
import { keepStartPage } from "./start-page.js";
import { changed, checkRoom, LEDGER } from "./storage.js";
import { accept, catalogue, forgetLedger, heldEtags, queue, snapshot } from "./store.js";

const POLL_MS = 800;
const CATALOGUE_MS = 60000;
const SEND_TIMEOUT_MS = 20000;
const MS_FOR_EACH_COMMAND = 50;
const MOST_COMMANDS = 1000;
/** With this, the server explains a failure in a sentence instead of a page. */
const FROM_SCRIPT = { "HX-Request": "true" };
const { syncUrl = "", pairUrl = "", zoneUrl = "" } = document.body.dataset;

export const link = {
  /** Null until the first attempt has ended. @type {boolean | null} */
  inReach: null,
  /** The server's own reason for not taking the queue. */
  problem: "",
  /** The session on screen, or "" where all of them are. */
  following: "",
  /** The last session that the server was asked for by name, and answered about. */
  askedFor: "",
  /** By session. @type {Map<string, Clash>} */
  clashes: new Map(),
};
/** Those that have yet to be sent, by session. @type {Map<string, Decision>} */
export const decisions = new Map();
/** The sessions whose clash may have changed. */
const outdated = new Set();
let catalogueAskedAt = 0;
let isFirstPoll = true;
let roomCheckedAt = 0;
/** @type {Promise<void> | null} */
let running = null;

/** @param {Decision} decision */
export function decide(decision) {
  decisions.set(decision.night, decision);
  sync();
}

/** Sends a session's commands again, although they had a clash. @param {string} uid */
export function tryAgain(uid) {
  outdated.add(uid);
  sync();
}

/** For a screen that offers players by name. */
export function refreshCatalogue() {
  catalogueAskedAt = 0;
  sync();
}

/** A session that has a clash waits, until either side has something new. */
function sendable() {
  const held = [...link.clashes.values()].filter(({ night: uid, through }) => {
    const isSame = queue(uid).slice(0, MOST_COMMANDS).at(-1)?.key === through;
    return isSame && !decisions.has(uid) && !outdated.has(uid);
  });
  const commands = queue().filter((command) => !held.some((one) => one.night === command.night));
  // Each session's together, so that a long one is always cut at the same command.
  const uids = [...new Set(commands.map((one) => one.night))];
  const batches = uids.map((uid) => queue(uid).slice(0, MOST_COMMANDS));
  return batches.reduce(
    (all, one) => (all.length + one.length > MOST_COMMANDS ? all : all.concat(one)),
    [],
  );
}

/** @param {Command[]} commands @param {Decision[]} decided */
async function send(commands, decided) {
  const seen = snapshot(commands[0].night)?.etag;
  const body = JSON.stringify({
    ledger: LEDGER,
    seen,
    uids: true,
    commands,
    decisions: decided,
  });
  const post = () => {
    const headers = { "Content-Type": "application/json", ...FROM_SCRIPT, ...csrfHeader() };
    const timeout = SEND_TIMEOUT_MS + commands.length * MS_FOR_EACH_COMMAND;
    return request(syncUrl, { method: "POST", body, headers }, timeout);
  };
  if (!document.body.dataset.csrfToken) await renewCsrfToken();
  const answer = await post();
  return answer?.status === 403 && (await renewCsrfToken()) ? post() : answer;
}

function poll() {
  const { following } = link;
  const asksForAll = !following || Date.now() - catalogueAskedAt > CATALOGUE_MS;
  const seen = asksForAll ? catalogue().etag : snapshot(following)?.etag;
  const isFirst = isFirstPoll;
  isFirstPoll = false;
  if (asksForAll) catalogueAskedAt = Date.now();
  const query = new URLSearchParams({
    night: following,
    uids: "1",
    ...(asksForAll && { all: "1" }),
  });
  return request(`${syncUrl}?${query}`, {
    headers: { ...FROM_SCRIPT, "Bitledger-Seen": isFirst ? "" : (seen ?? "") },
  });
}

/** Whether it got somewhere, and more is waiting. */
async function exchange() {
  // Out of reach, a poll finds the server again more cheaply than a long queue would.
  const commands = link.inReach === false && !link.problem ? [] : sendable();
  const [etags, before] = [heldEtags(), JSON.stringify(link)];
  const { following } = link;
  const decided = [...decisions.values()];
  const answer = await (commands.length ? send(commands, decided) : poll());
  if (answer?.headers.get("Bitledger-Paired") === "no") {
    forgetLedger();
    keepOnlyQrs([]);
    location.replace(pairUrl);
    return false;
  }
  // No proxy's or error page's reply can pass for the ledger's.
  link.inReach = answer?.headers.get("Bitledger-Outcome") === "saved";
  const isExplained = answer?.headers.get("Content-Type")?.startsWith("text/plain");
  link.problem = answer && !link.inReach && isExplained ? answer.text.slice(0, 300) : "";
  /** @type {Reply | null} */
  const reply = link.inReach && answer?.text ? JSON.parse(answer.text) : null;
  if (link.inReach && !commands.length) link.askedFor = following;
  if (reply) take(reply, commands, decided, etags);
  if (link.inReach) fetchQrs();
  if (!link.inReach && queue().length !== roomCheckedAt) {
    roomCheckedAt = queue().length;
    checkRoom();
  }
  if (reply || queue().length || JSON.stringify(link) !== before) changed();
  const gotSomewhere = reply?.landed.length || !commands.length || (reply && decisions.size);
  return Boolean(link.inReach && gotSomewhere && sendable().length);
}

/**
 * @param {Reply} reply @param {Command[]} sent @param {Decision[]} decided
 * @param {Map<string, string>} etags
 */
function take(reply, sent, decided, etags) {
  keepStartPage(reply.page);
  accept(reply, etags);
  if (reply.qrs) keepOnlyQrs(reply.qrs);
  const etagOf = new Map(reply.nights.map(({ uid, etag }) => [uid, etag]));
  const asked = new Set(sent.map((one) => one.night));
  for (const { night: uid, etag } of link.clashes.values()) {
    if (asked.has(uid) || !queue(uid).length) link.clashes.delete(uid);
    else if (reply.catalogue || (etagOf.get(uid) ?? etag) !== etag) outdated.add(uid);
  }
  for (const uid of asked) {
    outdated.delete(uid);
    if (decided.some((one) => one === decisions.get(uid))) decisions.delete(uid);
  }
  for (const clash of reply.conflicts) {
    const decision = decided.find((one) => one.night === clash.night);
    link.clashes.set(clash.night, { ...clash, decision, etag: etagOf.get(clash.night) });
  }
  if (reply.counted_once.length) showNotice(say("counted-once"), reply.counted_once.at(-1));
  for (const notice of reply.notices) showNotice(notice);
  if (reply.catalogue?.asks_time_zone) tellTimeZone();
}

async function tellTimeZone() {
  const body = new URLSearchParams({ time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  await renewCsrfToken();
  await request(zoneUrl, { method: "POST", body, headers: csrfHeader() });
}

async function exchangeAll() {
  try {
    while (await exchange());
  } finally {
    running = null;
  }
}

/** Resolves once all that could be sent has been. */
export function sync() {
  running ??= exchangeAll();
  return running;
}

/** A fresh attempt, and not the end of one that began before the last tap. */
export async function syncNow() {
  await running;
  await sync();
}

export function startSyncing() {
  const whenUseful = () => (!document.hidden || queue().length) && sync();
  setInterval(whenUseful, POLL_MS);
  document.addEventListener("visibilitychange", whenUseful);
  window.addEventListener("online", whenUseful);
  sync();
}
