// What a scorekeeper does on the score pad.
import { read, write } from "../../table/device/storage.js";
import { stakeInWords } from "../../table/drawing/board.js";
import { say } from "../../table/drawing/fill.js";
import * as format from "../../table/drawing/format.js";
import { lookOf } from "../../table/drawing/looks.js";
import { on } from "../../table/screens/actions.js";
import { chairValues } from "../../table/screens/bench.js";
import { enterOnce } from "../../table/screens/entering.js";
import { recentOffers, usualKey } from "../../table/screens/game-list.js";
import { useKeypad } from "../../table/screens/keypad.js";
import { openPad } from "../../table/screens/pads.js";
import { fieldOf, gamePads } from "../../table/screens/terms-form.js";
import { same } from "../../table/session/edits.js";
import { sum } from "../../table/session/points.js";
import { gameOf, isInMoney, scorerOf } from "../../table/session/scoring.js";
import { mostScore } from "../../table/session/typed-scores.js";
import { data, GAME } from "./screens.js";
import { evenPayouts, restOf, Sheet } from "./sheet.js";

/** @typedef {import("./sheet.js").Way} Way */

/** @type {{ sheet: Sheet, way: Way, open: ScoredRound }} */
let pad;

/** The currency of its scores, or "" for points. @param {Offer} offer */
const unitOf = ({ terms, currency }) => (isInMoney(terms) ? currency : "");

/** Each set that this game has paid by place in the same unit, the latest first. @param {Offer} offer */
const knownPayouts = (offer) =>
  [offer, ...recentOffers()]
    .filter((one) => usualKey(one.terms) === usualKey(offer.terms) && unitOf(one) === unitOf(offer))
    .flatMap(({ terms }) => (terms.rules.payouts ? [terms.rules.payouts] : []));

const columnNow = () => (pad.way === "order" ? undefined : pad.sheet.columns[pad.way]);

/** @param {Session} session */
function rowsOf(session) {
  const { sheet, way, open } = pad;
  const { terms, seats } = open.round;
  const column = way === "winner" ? undefined : columnNow();
  const written = (/** @type {number} */ score) => format.score(score, terms, session.currency);
  return sheet.scores(way).map((score, row) => {
    const isRest = column && restOf(column) === row;
    const worth = (score ?? 0) * terms.stake;
    const showsWorth = worth && !isInMoney(terms) && Number.isInteger(worth);
    const chosen = way === "winner" ? sheet.winners : sheet.places;
    return {
      row,
      name:
        way === "payouts"
          ? say("place", { number: row + 1 })
          : format.shortName(seats[row], 20, seats),
      colour: way !== "payouts" && lookOf(seats[row], session).colour,
      place: way === "order" && sheet.places.indexOf(seats[row]) + 1,
      figure: column && !isRest ? column.shown(row, written) : score === null ? "" : written(score),
      tone: isRest ? "muted" : format.tone(score ?? 0),
      note: isRest ? say("the-rest") : showsWorth && format.signedMoney(worth, session.currency),
      look: isRest ? "rest" : "",
      isChosen: column ? column.at === row : chosen.includes(seats[row]),
    };
  });
}

/** @param {Session} session */
function verdict(session) {
  const { sheet, way, open } = pad;
  const scores = sheet.scores(way);
  const off = sum(scores.map(Number));
  if (columnNow()?.isUnreadable)
    return { verdict: say("unreadable"), verdictTone: "errors", isUnfinished: true };
  if (scores.includes(null))
    return { verdict: say(`enter-${way}`), verdictTone: "muted", isUnfinished: true };
  if (!off) return { verdict: `✓ ${say("adds-up")}`, verdictTone: "gain", isUnfinished: false };
  const amount = format.score(off, open.round.terms, session.currency);
  return { verdict: say("off-by", { amount }), verdictTone: "errors", isUnfinished: true };
}

/** @param {Session} session */
function padValues(session) {
  const { sheet, way, open } = pad;
  const { terms, seats } = open.round;
  const written = (/** @type {number} */ score) => format.score(score, terms, session.currency);
  return {
    game: format.gameName(terms),
    round: open.number,
    stake: stakeInWords(terms, session.currency),
    isOrder: way === "order",
    isWinner: way === "winner",
    isAmounts: way === "amounts",
    isPayouts: way === "payouts",
    density: seats.length > 5 ? "dense" : "",
    rows: rowsOf(session),
    payouts: sheet.payouts.map((score, place) => ({
      place: place + 1,
      figure: written(score),
      tone: format.tone(score),
    })),
    payers: sheet.payers.map((payer) => ({
      payer,
      name: format.shortName(payer, 10, seats),
      times: sheet.timesOf(payer),
      isChanged: sheet.timesOf(payer) !== 1,
    })),
    ...columnNow()?.keys,
    ...verdict(session),
  };
}

/** A game in money has no payouts until the table has set them. @param {Way} way */
function goTo(way) {
  pad.way = way === "order" && !pad.sheet.payouts.length ? "payouts" : way;
}

function record() {
  const { sheet, way, open } = pad;
  const { terms, seats } = open.round;
  const scores = sheet.scores(way).map(Number);
  if (way === "payouts") {
    sheet.payouts = scores;
    return goTo("order");
  }
  write(`way:${terms.name}`, way);
  enterOnce({
    // They stay with the terms, which is how the game remembers them on every device.
    payouts: way === "order" ? sheet.payouts : undefined,
    kind: "scores",
    scores: seats.map((player, row) => [player, scores[row]]),
  });
}

/** @param {Board} board @param {string} player Whose seat was tapped. */
function startSheet({ session: { currency }, open, terms }, player) {
  if (!open) return;
  const { seats } = open.round;
  const unit = { currency: unitOf({ terms, currency }), most: mostScore(data, terms) };
  const known = knownPayouts({ terms, currency }).find(({ length }) => length === seats.length);
  const payouts = known ?? (unit.currency ? [] : evenPayouts(seats.length));
  const usualWay = unit.currency ? "amounts" : format.readyMade(terms.name)?.way || "order";
  pad = { sheet: new Sheet(seats, player, payouts, unit), open, way: "amounts" };
  goTo(read(`way:${terms.name}`) ?? usualWay);
}

/** What is typed is kept only while it is for the same people, in the same unit. @param {Board} board */
const meaningOf = ({ session: { currency }, open, terms }) => ({
  players: [...(open?.round.seats ?? [])].sort(),
  game: gameOf(terms),
  unit: unitOf({ terms, currency }),
});

gamePads.set(GAME, {
  takesMoney: true,
  open(board, player) {
    startSheet(board, player);
    useKeypad(columnNow);
    /** @param {Board} now */
    const values = (now) => ({ ...padValues(now.session), player, ...chairValues(now, player) });
    openPad("score-pad", values, (now, was) => {
      if (now.terms.game !== GAME || !now.open?.round.seats.includes(player)) return false;
      if (!same(meaningOf(now), meaningOf(was))) startSheet(now, player);
      pad.open = now.open;
      pad.sheet.reseat(now.open.round.seats);
      return true;
    });
  },
  readTerms(form, { terms: chosen, currency }) {
    const terms =
      currency && fieldOf(form, "in_money").checked
        ? { ...chosen, rules: { in_money: true } }
        : (scorerOf(chosen).atStake?.(chosen, chosen.stake) ?? chosen);
    const [payouts] = knownPayouts({ terms, currency });
    return payouts ? { ...terms, rules: { ...terms.rules, payouts } } : terms;
  },
});

on({
  way: ({ way }) => goTo(/** @type {Way} */ (way)),
  row: ({ row }) => pad.sheet.tap(pad.way, Number(row)),
  payer: ({ payer }) => pad.sheet.tapPayer(payer),
  "record-scores": record,
});
