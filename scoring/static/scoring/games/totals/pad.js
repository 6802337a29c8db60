// What a scorekeeper does in a game of totals: typing a round, and ending a match.
import { byId, fill, say } from "../../table/drawing/fill.js";
import * as format from "../../table/drawing/format.js";
import { lookOf } from "../../table/drawing/looks.js";
import { on } from "../../table/screens/actions.js";
import { enter, enterOnce } from "../../table/screens/entering.js";
import { Column, plainDigits, unitsIn, useKeypad } from "../../table/screens/keypad.js";
import { currentBoard, openPad } from "../../table/screens/pads.js";
import { endSession } from "../../table/screens/table.js";
import { fieldOf, gamePads } from "../../table/screens/terms-form.js";
import { same } from "../../table/session/edits.js";
import { exact } from "../../table/session/points.js";
import { gameOf, Refusal } from "../../table/session/scoring.js";
import { mostScore } from "../../table/session/typed-scores.js";
import { scoringOf, USUAL } from "./scorer.js";
import { data, GAME, matchOf, scoringInWords } from "./screens.js";

/** @type {{ column: Column, seats: string[] }} */
let pad;

/** @param {Board} board */
function padValues(board) {
  const { session, open, terms } = board;
  const { column, seats } = pad;
  const { scoring, totals, is_over } = matchOf(board);
  const soFar = new Map(is_over ? [] : totals);
  const written = (/** @type {number} */ points) => format.plain(points, scoring.best);
  return {
    game: format.gameName(terms),
    round: open?.number,
    about: scoringInWords(scoring),
    density: seats.length > 5 ? "dense" : "",
    rows: seats.map((player, row) => ({
      row,
      name: format.shortName(player, 20, seats),
      colour: lookOf(player, session).colour,
      figure: column.shown(row, written) || "0",
      tone: column.typed[row] ? "" : "muted",
      note: say("in-all", {
        points: written(exact((soFar.get(player) ?? 0) + (column.numbers[row] || 0))),
      }),
      isChosen: column.at === row,
    })),
    verdict: say(column.isUnreadable ? "unreadable" : "enter-totals"),
    verdictTone: column.isUnreadable ? "errors" : "muted",
    isUnfinished: column.isUnreadable || column.numbers.every((one) => one === null),
    ...column.keys,
  };
}

/** @param {Board} board */
function isInPlay(board) {
  const { totals, is_over } = matchOf(board);
  return Boolean(board.open) && totals.length > 0 && !is_over;
}

function endMatch() {
  const last = currentBoard()
    .rounds.filter(({ score }) => score?.isOver)
    .at(-1);
  return enter({
    kind: "amend",
    round: last?.number ?? 0,
    moves: [{ kind: "ends_match", players: [] }],
  });
}

/** @param {HTMLFormElement} form @returns {import("./scorer.js").Scoring} */
function readScoring(form) {
  const typed = plainDigits(fieldOf(form, "target").value).trim();
  const target = typed ? unitsIn(typed, 2) / 100 : null;
  return { best: fieldOf(form, "best").value, target, pays: fieldOf(form, "pays").value };
}

/** @param {HTMLFormElement} form */
function sayScoring(form) {
  byId("scoring-said").textContent = scoringInWords(readScoring(form));
}

document.addEventListener("input", () => {
  const form = document.getElementById("scoring-said")?.closest("form");
  if (form) sayScoring(form);
});

gamePads.set(GAME, {
  open({ open, terms }, player) {
    const seats = open?.round.seats ?? [];
    pad = {
      column: new Column(seats.length, { currency: "", most: mostScore(data, terms) }),
      seats,
    };
    pad.column.at = seats.indexOf(player);
    useKeypad(() => pad.column);
    openPad(
      "totals-pad",
      padValues,
      (now) => gameOf(now.terms) === gameOf(terms) && same(now.open?.round.seats, seats),
    );
  },
  buttons: (board) => fill("totals-buttons", { cannotEnd: !isInPlay(board) }),
  interruptsEnd(board) {
    const values = () => ({
      paysWinner: board.session.currency && board.terms.rules.pays === "winner",
    });
    if (isInPlay(board)) openPad("match-in-play", values, () => false);
    return isInPlay(board);
  },
  changeWarning: (board) => (isInPlay(board) ? say("abandons-match") : ""),
  amountIsFor: (form) => (fieldOf(form, "pays").value === "winner" ? "match" : "point"),
  writeTerms(form, terms) {
    for (const [name, value] of Object.entries(terms ? scoringOf(terms) : USUAL))
      fieldOf(form, name).value = `${value ?? ""}`;
    sayScoring(form);
  },
  readTerms(form, { terms }) {
    const scoring = readScoring(form);
    if (scoring.target !== null && !(scoring.target > 0 && scoring.target <= data.most_score))
      throw new Refusal("bad-target", { field: "target" });
    const unusual = Object.entries(scoring).filter(
      ([name, value]) => value !== Object(USUAL)[name],
    );
    return { ...terms, rules: Object.fromEntries(unusual) };
  },
});

on({
  "totals-row"({ row }) {
    pad.column.at = Number(row);
  },
  "record-totals": () =>
    enterOnce({
      kind: "scores",
      scores: pad.seats.map((player, row) => [player, pad.column.numbers[row] ?? 0]),
    }),
  "end-match": endMatch,
  "end-match-and-night": () => endMatch() && endSession(),
  "end-night": endSession,
});
