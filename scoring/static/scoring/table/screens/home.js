// Home: this device's sessions, and beneath them what the server has to say.
import { showNotice } from "../../js/notice.js";
import { loadHtmx } from "../../js/server-parts.js";
import { catalogue, ledgerTime, queue, sessionOf, sessions } from "../device/store.js";
import { link } from "../device/sync.js";
import { figuresOf, seatsOf, termsInWords } from "../drawing/board.js";
import { byId, say } from "../drawing/fill.js";
import { dayAndClock, sessionName, shortName } from "../drawing/format.js";
import { boardOf, isTouched, scorerOf } from "../session/scoring.js";
import { on } from "./actions.js";
import { strayTaps } from "./hand-over.js";
import { goTo, hashOf } from "./routes.js";
import { startSession, uidFrom } from "./set-up.js";
import { statusValues } from "./status.js";

const DAY_MS = 24 * 60 * 60 * 1000;
/** "Same as last time" on a table as young as this was meant to open that very table. */
const JUST_OPENED_MS = 2 * 60 * 1000;

const LONG_FIGURE = 7;

let shownEtag = "";

/** Newest first, without any that a wrong date has put in the future. */
export const pastSessions = () =>
  sessions().filter(
    (session) => !session.voided && Date.parse(session.started_at) < Date.now() + DAY_MS,
  );

/** @param {Session} session @param {number} place */
function card(session, place) {
  const board = boardOf(session);
  const { written } = figuresOf(board, { prefersMoney: true });
  const isUntouched = board.open && !isTouched(board.open.round);
  const count = session.first - 1 + session.rounds.length - (isUntouched ? 1 : 0);
  const players = session.roster.map((player) => ({
    ...written(player),
    player: shortName(player, 24, session.roster),
  }));
  return {
    name: sessionName(session),
    key: session.id ?? session.uid,
    hash: hashOf(board.open ? "table" : "settle", session.uid),
    isOpen: Boolean(board.open),
    when: `${dayAndClock(session.started_at)} · ${say("rounds", { count })}`,
    look: place ? "" : "primary",
    density: players.some(({ total }) => total.length > LONG_FIGURE) ? "roomy" : "",
    players,
  };
}

/** The last session's opening terms, for whoever sat there last. @param {Session} session */
function sameAgain(session) {
  const { opening_terms: terms, currency, roster } = session;
  const last = seatsOf(boardOf(session));
  const seats = (last.length ? last : roster).slice(0, scorerOf(terms).mostSeats);
  return { terms, currency, seats, bench: [] };
}

async function loadLedger() {
  const { etag } = catalogue();
  if (!link.inReach || etag === shownEtag) return;
  shownEtag = etag;
  const [isLoaded, target] = [await loadHtmx(), byId("ledger")];
  const askAgain = () => {
    shownEtag = "";
  };
  if (!isLoaded || !target) askAgain();
  else htmx.ajax("GET", target.dataset.url, { target, source: target }).catch(askAgain);
}

/** @returns {Drawing} */
export function drawHome() {
  const here = sessions().filter(
    (session) => !(session.ended || session.voided) || queue(session.uid).length,
  );
  const [last] = pastSessions();
  const again = last && sameAgain(last);
  if (!byId("ledger")) shownEtag = "";
  return {
    title: say("home"),
    template: "home",
    values: {
      ...statusValues(),
      strays: strayTaps().length,
      sessions: here.map(card),
      hasPlayed: Boolean(last),
      isWelcome: !last && (link.inReach !== null || Boolean(catalogue().etag)),
      newLook: here.some((session) => !session.ended) ? "" : "primary",
      againSeats: again?.seats.map((player) => shortName(player, 14, again.seats)).join(", "),
      againTerms: again && termsInWords(again.terms, again.currency),
      isOutOfReach: link.inReach === false,
      held: last && link.inReach === false && !here.includes(last) ? [card(last, 0)] : [],
    },
    onDrawn: loadLedger,
  };
}

/**
 * Devices that know the same ledger give today's table the same uid, even out of each other's reach.
 * @param {Session} last
 */
function sharedUid(last) {
  const [{ next_night }, today] = [catalogue(), new Date()];
  const day = today.getFullYear() * 10000 + (today.getMonth() + 1) * 100 + today.getDate();
  const uid = next_night && last.id !== null ? uidFrom(`${next_night}${day}`) : undefined;
  return uid && !sessionOf(uid) ? uid : undefined;
}

on({
  "start-again"() {
    const [last] = pastSessions();
    if (!last) return;
    const age = ledgerTime() - Date.parse(last.started_at);
    if (!last.ended && Math.abs(age) < JUST_OPENED_MS) {
      goTo(hashOf("table", last.uid));
      return showNotice(say("just-opened"));
    }
    const refusal = startSession(sameAgain(last), { uid: sharedUid(last) });
    if (refusal) showNotice(refusal);
  },
});
