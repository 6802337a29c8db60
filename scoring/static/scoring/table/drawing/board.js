// The felt, the bench and the latest rounds: the same for a scorekeeper, a watcher and a TV.
import { nameOf } from "../session/names.js";
import { bestOf, gameOf, isInMoney, isTouched, moneyOf, pointsOf } from "../session/scoring.js";
import { chartOf } from "./chart.js";
import { byId, fill, morph, say } from "./fill.js";
import * as format from "./format.js";
import { lookOf } from "./looks.js";

const RECENT_ROUNDS = 12;
const LONG_NAME = 11;
const LONG_SENTENCE = 80;
/** The most characters that fit a seat at each size. */
const TOTAL_SIZES = [
  [4, ""],
  [6, "wide"],
  [9, "wider"],
  [Infinity, "widest"],
];

/** What each game shows, by the game's key. @type {Map<string, GameScreens>} */
export const gameScreens = new Map();

/** @param {Terms} terms */
const screensOf = (terms) => /** @type {GameScreens} */ (gameScreens.get(terms.game));

/** Such as "Make ten · Classic · 500 ៛ a point". @param {Terms} terms @param {string} currency */
export function termsInWords(terms, currency, { inFull = false } = {}) {
  const screens = screensOf(terms);
  const parts = [screens.title(terms), inFull && screens.summary(terms)];
  return [...parts, stakeInWords(terms, currency)].filter(Boolean).join(" · ");
}

/** @param {Terms} terms @param {string} currency */
export const stakeInWords = (terms, currency) =>
  (currency && screensOf(terms).stakeInWords?.(terms, currency)) ||
  format.stakeInWords(terms, currency);

/** Whether a table would call them the same. @param {Terms} one @param {Terms} other */
export function areAlike(one, other) {
  // Any currency tells their amounts apart.
  const [these, those] = [one, other].map((terms) => termsInWords(terms, "USD", { inFull: true }));
  return one.game === other.game && one.name === other.name && these === those;
}

/** No name is cut so that it could be one of theirs. @param {Session} session */
const othersWhoCame = ({ gathering }) => gathering?.tables.flatMap(({ roster }) => roster) ?? [];

/** @param {Board} board */
export const seatsOf = ({ rounds }) => rounds.at(-1)?.round.seats ?? [];

/**
 * A player's large figure: points, or money once they can no longer be added up.
 * @param {Board} board
 */
export function figuresOf({ session, terms, tally }, { prefersMoney = false } = {}) {
  const isMixed = tally.totals.some(({ game }) => game !== gameOf(terms));
  const inMoney = Boolean(session.currency) && (prefersMoney || isMixed || isInMoney(terms));
  /** @param {Total[]} totals @param {string} player */
  const of = (totals, player) =>
    inMoney ? moneyOf(totals, player) : pointsOf(totals, player, gameOf(terms));
  /** @param {string} player */
  const written = (player) => {
    const figure = of(tally.totals, player);
    const best = inMoney ? "" : bestOf(terms);
    const total = inMoney
      ? format.signedMoney(figure, session.currency)
      : format.plain(figure, best);
    return { total, tone: best ? "" : format.tone(figure), ...lookOf(player, session) };
  };
  return { inMoney, of, written };
}

/** @param {Step} step @param {Board} board @returns {Description} */
export function describe({ entry: tap, text = "" }, board) {
  for (const screens of gameScreens.values()) {
    const description = screens.describe(tap, board);
    if (description) return description;
  }
  const { kind, round: number } = tap;
  if (kind === "seats") {
    const sentence = say("seats-for", {
      round: number,
      seats: format.listed(tap.seats.map(nameOf)),
    });
    return { label: say("seats"), sentence };
  }
  if (kind === "terms") {
    const terms = termsInWords(tap.terms, board.session.currency);
    return { label: say("terms"), sentence: say("terms-from", { round: number, terms }) };
  }
  const sentence = ["end", "play_on"].includes(kind) ? say(kind) : text;
  return { label: sentence, sentence };
}

/**
 * Where else a player sits, or else their total over all tables if they have played at another.
 * @param {Board} board @param {string} player @param {OtherTable[]} others
 */
function elsewhere({ session, terms, tally }, player, others) {
  const also = !session.ended && others.find((table) => table.seats.includes(player));
  const stays = !session.next_seats.length || session.next_seats.includes(player);
  if (also && stays)
    return { text: say("also-at", { table: format.sessionName(also) }), look: "hot" };
  const theirs = others.flatMap(({ totals }) => totals).filter((one) => one.player === player);
  const all = [...tally.totals, ...theirs];
  const total = session.currency
    ? format.signedMoney(moneyOf(all, player), session.currency)
    : format.plain(pointsOf(all, player, gameOf(terms)), bestOf(terms));
  return theirs.length ? { text: say("all-tables", { total }), look: "" } : [];
}

/** @param {Board} board @param {Map<string, number> | undefined} changes @param {OtherTable[]} others */
function seats(board, changes, others) {
  const { session, terms, tally, open } = board;
  const figures = figuresOf(board);
  const players = seatsOf(board);
  return players.map((player, place) => {
    const {
      isOut,
      tags = [],
      ...own
    } = open ? screensOf(terms).seat(board, player) : /** @type {SeatValues} */ ({});
    const written = { ...figures.written(player), ...own };
    const change = changes?.get(player) ?? 0;
    const points = pointsOf(tally.totals, player, gameOf(terms));
    const money = format.signedMoney(moneyOf(tally.totals, player), session.currency);
    const inPoints = say("points", {
      count: Math.abs(points),
      points: format.plain(points, bestOf(terms)),
    });
    return {
      ...written,
      player,
      place: place + 1,
      shortcut: (place + 1) % 10,
      name: format.shortName(player, 24, [...session.roster, ...othersWhoCame(session)]),
      nameSize: format.widthOf(nameOf(player)) > LONG_NAME ? "long" : "",
      totalSize: TOTAL_SIZES.find(([most]) => written.total.length <= Number(most))?.[1],
      change: change && (own.total || !figures.inMoney) ? format.signed(change) : "",
      beneath:
        own.beneath ??
        ((figures.inMoney ? !isInMoney(terms) && inPoints : session.currency && money) || ""),
      look: `${isOut ? "out" : "card"} ${change > 0 && !bestOf(terms) ? "won" : ""}`,
      tags,
      lowTags: [elsewhere(board, player, others)].flat(),
    };
  });
}

/** @param {Board} board */
export function benchOf(board) {
  const { roster } = board.session;
  const { written } = figuresOf(board);
  const waiting = roster.filter((player) => !seatsOf(board).includes(player));
  return waiting.map((player) => ({
    ...written(player),
    player,
    place: roster.indexOf(player),
    name: format.shortName(player, 12, roster),
  }));
}

/** What has been chosen for the next round. @param {Board} board */
function waiting({ session, open }) {
  const { next_seats, next_dealer, next_terms, currency } = session;
  const chosen = [
    next_terms && termsInWords(next_terms, currency),
    format.listed(next_seats.map((player) => format.shortName(player, 12, session.roster))),
    next_dealer && say("deals", { player: format.shortName(next_dealer, 12, session.roster) }),
  ].filter(Boolean);
  return open && chosen.length ? say("next-round", { seats: chosen.join(" · ") }) : "";
}

/** @param {Board} board */
const playedRounds = ({ rounds, open }) =>
  rounds.filter((one) => one !== open || isTouched(one.round));

/**
 * Newest first, with a column for whoever played in them, so that each row adds up.
 * @param {Board} board
 */
function recentRounds(board) {
  const { session } = board;
  const shown = playedRounds(board).slice(-RECENT_ROUNDS);
  const players = [...new Set([...seatsOf(board), ...shown.flatMap(({ round }) => round.seats)])];
  const rows = shown.map(({ number, round, score, money }) => {
    const earlier = board.rounds[number - session.first - 1]?.round.terms;
    const isNew = earlier && !areAlike(earlier, round.terms);
    const cells = players.map((player) => {
      const points = (isInMoney(round.terms) ? money : score?.points)?.get(player);
      const tone = bestOf(round.terms) ? "" : format.tone(points ?? 0);
      return {
        figure: points === undefined ? "" : format.score(points, round.terms, session.currency),
        look: `${tone} ${score?.winners.includes(player) ? "ringed" : ""}`,
      };
    });
    const terms = termsInWords(round.terms, session.currency);
    return {
      number,
      cells,
      look: score ? "muted" : "struck",
      mark: isNew && say("from-here", { terms }),
    };
  });
  const room = Math.max(Math.floor(28 / players.length), 4);
  const columns = players.map((player) => ({
    name: format.shortName(player, room, [...players, ...othersWhoCame(session)]),
    ...lookOf(player, session),
  }));
  const density = players.length > 5 ? "dense" : "";
  return { rows: rows.reverse(), columns, span: players.length + 1, density };
}

/** @param {Board} board */
function chart(board) {
  const { session } = board;
  const played = playedRounds(board).map(({ number, after }) => ({ number, totals: after.totals }));
  const start = { number: session.first - 1, totals: session.brought.totals };
  return chartOf(
    session,
    seatsOf(board),
    [...session.history, start, ...played],
    figuresOf(board).of,
  );
}

let recentIsDue = 0;

/**
 * After the frame that has the new totals, which is what the table is waiting for.
 * @param {Board} board
 */
export function showRecent(board) {
  const place = byId("recent-rounds");
  const show = () => morph(place, fill("recent", { ...recentRounds(board), ...chart(board) }));
  cancelAnimationFrame(recentIsDue);
  if (place?.hasChildNodes()) recentIsDue = requestAnimationFrame(() => setTimeout(show));
  else if (place) show();
}

/** @param {Board} board @param {Values} controls What a scorekeeper's screen adds to the felt. */
export function boardValues(board, controls = {}) {
  const { session, open, terms, lastStep } = board;
  const last = lastStep && describe(lastStep, board);
  const felt = {
    seats: seats(board, open ? last?.changes : undefined, controls.others ?? []),
    count: seatsOf(board).length,
    layout: seatsOf(board).length > 5 ? "many" : "few",
    isOpen: Boolean(open),
    isEnded: !open && !session.voided,
    isVoided: session.voided,
    number: open?.number,
    waiting: waiting(board),
    ...(open && screensOf(terms).centre(board)),
    ...controls,
  };
  return {
    name: format.datedName(session),
    terms: termsInWords(terms, session.currency),
    felt: fill("felt", { ...felt, showsPrompt: controls.isTappable && "prompt" in felt }),
    bench: benchOf(board),
    last: last?.sentence ?? (playedRounds(board).length ? "" : say("nothing-yet")),
    lastSize: last && format.widthOf(last.sentence) > LONG_SENTENCE ? "long" : "",
    lastLabel: last?.label ?? "",
  };
}
