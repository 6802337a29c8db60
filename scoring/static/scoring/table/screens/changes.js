// The dialogs that change a session's seats or terms, for this round or from the next.
import { dialog } from "../../js/dialog.js";
import { otherTables } from "../device/gathering.js";
import { areAlike, termsInWords } from "../drawing/board.js";
import { byId, say } from "../drawing/fill.js";
import { lookOf } from "../drawing/looks.js";
import { sittingIn } from "../session/commands.js";
import { same } from "../session/edits.js";

import { nameOf } from "../session/names.js";
import { isTouched, scorerOf } from "../session/scoring.js";
import { carriedSeats } from "../session/waiting.js";
import { on, showRefusal } from "./actions.js";
import { seatingFor, withPlayer } from "./bench.js";
import { tryToQueue } from "./entering.js";
import { distinct, recentOffers } from "./game-list.js";
import { currentBoard, openPad } from "./pads.js";
import { drawPicker, pickedSeats, usePicker } from "./seat-picker.js";
import { drawTermsFields, fieldOf, padOf, readTerms, writeTerms } from "./terms-form.js";

const OFFERS_SHOWN = 8;

let when = "this";
let problem = "";
/** Starts the open dialog from the round that `when` now means, and keeps what was changed. */
let followWhen = () => {};
/** While the table is asked who plays. @type {{ terms: Terms, seats: string[] }} */
let crowded;

/**
 * @param {string} template @param {(board: Board) => Values} valuesOf
 * @param {(board: Board, was: Board) => void} adapt
 */
function open(template, valuesOf, adapt = () => {}) {
  problem = "";
  followWhen = () => {};
  /** @param {Board} board */
  const values = (board) => ({
    ...valuesOf(board),
    warning: padOf(board.terms).changeWarning?.(board),
    isThis: when === "this",
    isNext: when === "next",
    problem,
  });
  openPad(template, values, (board, was) => {
    const wasChosen = when === "next" && board.open?.number === was.open?.number;
    if (!wasChosen) when = seatingFor(board).when;
    adapt(board, was);
    followWhen();
    return board.session.currency === was.session.currency;
  });
}

/** Shows a refusal in the dialog, which keeps what was chosen. @param {Tap} tap */
function save(tap) {
  const number = currentBoard().open?.number ?? 0;
  const round = when === "next" ? number + 1 : number;
  problem = tryToQueue({ ...tap, round, when, keeps_rest: true });
  if (!problem || problem === say("changes-nothing")) dialog.close();
  else showRefusal();
}

/** Those that a change starts from. */
const termsInForce = () =>
  (when === "next" && currentBoard().session.next_terms) || currentBoard().terms;

/** @param {Board} board */
function startPicking(board) {
  let from = seatingFor(board, when);
  const most = () => scorerOf(termsInForce()).mostSeats;
  /** @type {import("./seat-picker.js").Picker} */
  const picker = {
    players: [...from.seats],
    dealer: from.dealer,
    present: board.session.roster,
    others: () => otherTables(currentBoard().session),
    most,
    hasDealer: () => Boolean(scorerOf(termsInForce()).nextDealer),
    add: (players, player) =>
      players.length < most() ? withPlayer(board.session, players, player) : [...players, player],
  };
  usePicker(picker);
  return () => {
    const to = seatingFor(currentBoard(), when);
    picker.players = carriedSeats(from.seats, to.seats, picker.players);
    if (picker.dealer === from.dealer) picker.dealer = to.dealer;
    from = to;
  };
}

/** @param {Record<string, string>} data */
function openSeats({ adding }) {
  when = seatingFor(currentBoard()).when;
  const follow = startPicking(currentBoard());
  open(
    "seats-dialog",
    () => ({ picker: drawPicker(say("deal-by-rules"), { showsSeats: true }) }),
    (board, was) => {
      // Saving what was picked would take the other device's seats back.
      if (!same(seatingFor(board).seats, seatingFor(was).seats)) followWhen = startPicking(board);
    },
  );
  followWhen = follow;
  if (adding) byId("id_new_name").focus();
}

/** Asks who plays, if more are sitting than the game seats. @param {Terms} terms */
function saveTerms(terms) {
  const { session, open: current } = currentBoard();
  const most = scorerOf(terms).mostSeats;
  const isTooLate = when === "this" && current && isTouched(current.round);
  if (!current || isTooLate || sittingIn(session, when).length <= most)
    return save({ kind: "terms", terms });
  const sitting = sittingIn(session, when);
  crowded = { terms, seats: sitting };
  open("who-plays-dialog", () => ({
    terms: termsInWords(terms, session.currency),
    count: say("seat-count", { most, count: sitting.length }),
    players: sitting.map((player) => ({
      ...lookOf(player, session),
      player,
      name: nameOf(player),
      isIn: crowded.seats.includes(player),
      number: crowded.seats.indexOf(player) + 1,
    })),
  }));
  followWhen = () => same(sittingIn(currentBoard().session, when), sitting) || openTerms();
}

/** Gives what fills it again, but for the fields that were changed. @param {HTMLFormElement} form */
function fillTermsForm(form) {
  const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);
  const game = () => fieldOf(form, "listed").value;
  const read = () => fields.map(({ value, checked }) => ({ value, checked }));
  const { currency } = currentBoard().session;
  let terms = termsInForce();
  writeTerms(form, { terms, currency }, { fixCurrency: true });
  let [filled, listed] = [read(), game()];
  return () => {
    if (same(terms, termsInForce()) || game() !== listed) return;
    const [typed, was] = [read(), filled];
    terms = termsInForce();
    writeTerms(form, { terms, currency }, { fixCurrency: true });
    [filled, listed] = [read(), game()];
    for (const [place, field] of fields.entries())
      if (!same(typed[place], was[place])) Object.assign(field, typed[place]);
    byId("id_stake")?.dispatchEvent(new Event("input", { bubbles: true }));
  };
}

/** This session's terms first, then other sessions'. @param {Board} board */
function offers({ session, terms }) {
  const { currency, next_terms } = session;
  const own = [...(next_terms ? [next_terms] : []), terms].map((one) => ({ terms: one, currency }));
  const known = [...own, ...recentOffers(session.uid)];
  return distinct(known.filter((one) => one.currency === currency))
    .slice(0, OFFERS_SHOWN)
    .map(({ terms }) => terms);
}

function openTerms() {
  when = seatingFor(currentBoard()).when;
  const choices = offers(currentBoard());
  open("terms-dialog", ({ session, terms: current }) => ({
    offers: choices.map((terms) => ({
      words: termsInWords(terms, session.currency, { inFull: true }),
      terms: JSON.stringify(terms),
      isCurrent: areAlike(terms, (when === "next" && session.next_terms) || current),
    })),
  }));
}

on({
  seats: openSeats,
  terms: openTerms,
  when(data) {
    when = data.when;
    problem = "";
    followWhen();
  },
  "save-seats": () => save({ kind: "seats", ...pickedSeats() }),
  "take-terms": ({ terms }) => saveTerms(JSON.parse(terms)),
  "toggle-playing"({ player }) {
    /** @param {string} one */
    const plays = (one) => crowded.seats.includes(one) !== (one === player);
    crowded.seats = sittingIn(currentBoard().session, when).filter(plays);
    problem = "";
  },
  "save-playing"() {
    const { terms, seats } = crowded;
    // No seats at all would mean those who are sitting.
    if (seats.length) return save({ kind: "terms", terms, seats });
    problem = say("seat-count", { most: scorerOf(terms).mostSeats, count: 0 });
  },
  "other-terms"() {
    const { session } = currentBoard();
    open("terms-form-dialog", () => ({
      isPointsOnly: !session.currency,
      termsFields: drawTermsFields(),
    }));
    followWhen = fillTermsForm(/** @type {HTMLFormElement} */ (dialog.querySelector("form")));
  },
  async "save-terms"(_, form) {
    const offer = await readTerms(form);
    if (offer) saveTerms(offer.terms);
  },
});
