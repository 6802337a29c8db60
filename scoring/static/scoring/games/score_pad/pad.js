// What a scorekeeper does on the score pad: entering a round, and naming the game.
import { dialog } from "../../js/dialog.js";
import { changed, read, write } from "../../table/device/storage.js";
import { byId, fill, say } from "../../table/drawing/fill.js";
import * as format from "../../table/drawing/format.js";
import { same } from "../../table/night/edits.js";
import { keyOf, tidy } from "../../table/night/names.js";
import { gameOf, Refusal, sum } from "../../table/night/scoring.js";
import { on } from "../../table/screens/actions.js";
import { chairValues } from "../../table/screens/bench.js";
import { enterOnce } from "../../table/screens/entering.js";
import { openPad } from "../../table/screens/pads.js";
import { fieldOf, gamePads, recentOffers } from "../../table/screens/terms-form.js";
import { mostPoints } from "./scorer.js";
import { data, GAME } from "./screens.js";
import { evenPayouts, Sheet } from "./sheet.js";

/** @type {{ sheet: Sheet, way: import("./sheet.js").Way, open: ScoredRound }} */
let pad;

/**
 * What this game last paid by place to so many players.
 * @param {Terms} terms @param {number} count
 */
function payoutsFor(terms, count) {
  const known = [terms, ...recentOffers().map((offer) => offer.terms)];
  const found = known.find(
    ({ name, rules }) => name === terms.name && rules.payouts?.length === count,
  );
  return found?.rules.payouts ?? evenPayouts(count);
}

/** @param {Night} night */
function rowsOf(night) {
  const { sheet, way, open } = pad;
  const { terms, seats } = open.round;
  const column = way === "amounts" || way === "payouts" ? sheet.columns[way] : null;
  return sheet.points(way).map((points, row) => {
    const isRest = column?.rest === row;
    const inMoney = points && night.currency && !format.isInMoney(terms);
    const blank = column?.typed[row] === "-" ? "−" : "";
    return {
      row,
      name:
        way === "payouts"
          ? say("place", { number: row + 1 })
          : format.shortName(seats[row], 20, seats),
      colour: way !== "payouts" && format.colourOf(night, seats[row]),
      place: way === "order" && sheet.places.indexOf(row) + 1,
      figure: points === null ? blank : format.score(points, terms, night.currency),
      tone: isRest ? "muted" : format.tone(points ?? 0),
      note: isRest
        ? say("the-rest")
        : inMoney && format.signedMoney(points * terms.stake, night.currency),
      look: isRest ? "rest" : "",
      isChosen: column
        ? column.at === row
        : way === "winner"
          ? sheet.winner === row
          : sheet.places.includes(row),
    };
  });
}

/** @param {Night} night */
function verdict(night) {
  const { sheet, way, open } = pad;
  const points = sheet.points(way);
  const off = sum(points.map(Number));
  if (points.includes(null))
    return { verdict: say(`enter-${way}`), verdictTone: "muted", isUnfinished: true };
  if (!off) return { verdict: `✓ ${say("adds-up")}`, verdictTone: "gain", isUnfinished: false };
  const amount = format.score(off, open.round.terms, night.currency);
  return { verdict: say("off-by", { amount }), verdictTone: "errors", isUnfinished: true };
}

/** @param {Night} night */
function padValues(night) {
  const { sheet, way, open } = pad;
  const { terms, seats } = open.round;
  const payers = seats.map((player, row) => ({
    row,
    name: format.shortName(player, 10, seats),
    isPayer: sheet.payer === row,
  }));
  return {
    game: terms.name,
    round: open.number,
    stake: format.stakeInWords(terms, night.currency),
    isOrder: way === "order",
    isWinner: way === "winner",
    isAmounts: way === "amounts",
    isPayouts: way === "payouts",
    density: seats.length > 5 ? "dense" : "",
    rows: rowsOf(night),
    payouts: sheet.payouts.map((points, place) => ({
      place: place + 1,
      figure: format.score(points, terms, night.currency),
      tone: format.tone(points),
    })),
    payers: payers.filter(({ row }) => row !== sheet.winner),
    isFromEach: sheet.payer < 0,
    digits: [7, 8, 9, 4, 5, 6, 1, 2, 3].map((digit) => ({ digit })),
    ...verdict(night),
  };
}

/** @param {string} key */
function press(key) {
  const { sheet, way } = pad;
  if (way !== "order" && !(way === "winner" && key === "sign")) sheet.columns[way].press(key);
}

function record() {
  const { sheet, way, open } = pad;
  const { terms, seats } = open.round;
  const points = sheet.points(way).map(Number);
  if (way === "payouts") {
    sheet.payouts = points;
    pad.way = "order";
    return;
  }
  write(`way:${terms.name}`, way);
  enterOnce({
    // They stay with the terms, which is how the game remembers them on every device.
    payouts: way === "order" ? sheet.payouts : undefined,
    kind: "scores",
    scores: seats.map((player, row) => [player, points[row]]),
  });
}

document.addEventListener("keydown", ({ key }) => {
  const pressed = { "-": "sign", Backspace: "back" }[key];
  if (!pressed || !dialog.querySelector(".keypad")) return;
  press(pressed);
  changed();
});

/** @param {Board} board @param {string} player Whose seat was tapped. */
function startSheet({ open, terms }, player) {
  if (!open) return;
  const { seats } = open.round;
  const payouts = payoutsFor(terms, seats.length);
  pad = {
    sheet: new Sheet(seats.length, seats.indexOf(player), payouts, mostPoints(data, terms)),
    open,
    way: read(`way:${terms.name}`) ?? (format.isInMoney(terms) ? "amounts" : "order"),
  };
}

/** What is typed is kept only while it is for the same people, in the same unit. @param {Board} board */
const meaningOf = ({ night, open, terms }) => ({
  seats: open?.round.seats,
  game: gameOf(terms),
  unit: format.isInMoney(terms) && night.currency,
});

gamePads.set(GAME, {
  takesMoney: true,
  open(board, player) {
    startSheet(board, player);
    /** @param {Board} now */
    const values = (now) => ({ ...padValues(now.night), player, ...chairValues(now, player) });
    openPad("score-pad", values, (now, was) => {
      if (now.terms.game !== GAME || !now.open?.round.seats.includes(player)) return false;
      if (same(meaningOf(now), meaningOf(was))) pad.open = now.open;
      else startSheet(now, player);
      return true;
    });
  },
  writeTerms(form, terms, recent) {
    fieldOf(form, "game_name").value = terms?.name ?? "";
    const used = recent.filter(({ game }) => game === GAME).map(({ name }) => name);
    const names = [...new Set([...used, ...data.suggested_names])]
      .slice(0, 8)
      .map((name) => ({ name }));
    byId("game-names").replaceChildren(fill("game-name-buttons", { names }));
  },
  readTerms(form, recent) {
    const name = tidy(fieldOf(form, "game_name").value);
    if (!keyOf(name) || keyOf(name) === "make-ten")
      throw new Refusal("needs-game-name", { field: "game_name" });
    const known = recent.find((terms) => keyOf(terms.name) === keyOf(name));
    return { name: known?.name ?? name, rules: known?.rules ?? {} };
  },
});

on({
  "game-name"({ name }, button) {
    fieldOf(button.form, "game_name").value = name;
  },
  way({ way }) {
    pad.way = /** @type {import("./sheet.js").Way} */ (way);
  },
  row: ({ row }) => pad.sheet.tap(pad.way, Number(row)),
  payer({ row }) {
    pad.sheet.payer = Number(row);
  },
  press: ({ key }) => press(key),
  "record-scores": record,
});
