// The dialogs that change a night's seats or terms, for this round or from the next.
import { dialog } from "../../js/dialog.js";
import { areAlike, termsInWords } from "../drawing/board.js";
import { byId, say } from "../drawing/fill.js";
import { same } from "../night/edits.js";
import { isInMoney, scorerOf } from "../night/scoring.js";
import { on, showRefusal } from "./actions.js";
import { seatingFor, withPlayer } from "./bench.js";
import { tryToQueue } from "./entering.js";
import { distinct, recentOffers } from "./game-list.js";
import { currentBoard, openPad } from "./pads.js";
import { drawPicker, pickedSeats, usePicker } from "./seat-picker.js";
import { drawTermsFields, readTerms, writeTerms } from "./terms-form.js";

const OFFERS_SHOWN = 8;

let when = "this";
let problem = "";

/**
 * @param {string} template @param {(board: Board) => Values} valuesOf
 * @param {(board: Board, was: Board) => void} adapt
 */
function open(template, valuesOf, adapt = () => {}) {
  problem = "";
  /** @param {Board} board */
  const values = (board) => ({
    ...valuesOf(board),
    isThis: when === "this",
    isNext: when === "next",
    problem,
  });
  openPad(template, values, (board, was) => {
    const wasChosen = when === "next" && board.open?.number === was.open?.number;
    if (!wasChosen) when = seatingFor(board).when;
    adapt(board, was);
    return board.night.currency === was.night.currency;
  });
}

/** Shows a refusal in the dialog, which keeps what was chosen. @param {Entry} entry */
function save(entry) {
  const number = currentBoard().open?.number ?? 0;
  problem = tryToQueue({ ...entry, round: when === "next" ? number + 1 : number, when });
  if (!problem || problem === say("changes-nothing")) dialog.close();
  else showRefusal();
}

/** @param {Board} board */
function startPicking(board) {
  const { seats, dealer } = seatingFor(board);
  const terms = () => (when === "next" && currentBoard().night.next_terms) || currentBoard().terms;
  const most = () => scorerOf(terms()).mostSeats;
  usePicker({
    players: [...seats],
    dealer,
    present: board.night.roster,
    most,
    hasDealer: () => Boolean(scorerOf(terms()).nextDealer),
    add: (players, player) =>
      players.length < most() ? withPlayer(board.night, players, player) : [...players, player],
  });
}

/** @param {Record<string, string>} data */
function openSeats({ adding }) {
  when = seatingFor(currentBoard()).when;
  startPicking(currentBoard());
  open(
    "seats-dialog",
    () => ({ picker: drawPicker(say("deal-by-rules"), { showsSeats: true }) }),
    (board, was) => {
      // Saving what was picked would take the other device's seats back.
      if (!same(seatingFor(board).seats, seatingFor(was).seats)) startPicking(board);
    },
  );
  if (adding) byId("id_new_name").focus();
}

/** This night's terms first, then other nights'. @param {Board} board */
function offers({ night, terms }) {
  const { currency, next_terms } = night;
  const own = [...(next_terms ? [next_terms] : []), terms].map((one) => ({ terms: one, currency }));
  const known = [...own, ...recentOffers(night.uid)];
  // An amount in another currency means nothing here, so such terms come with the latest stake.
  const staked = known.find((one) => one.currency === currency && !isInMoney(one.terms));
  const usable = known.flatMap((offer) => {
    if (offer.currency === currency) return offer;
    if (isInMoney(offer.terms) || (currency && !staked)) return [];
    const [{ atStake }, stake] = [scorerOf(offer.terms), staked?.terms.stake ?? 0];
    return { currency, terms: atStake?.(offer.terms, stake) ?? { ...offer.terms, stake } };
  });
  return distinct(usable)
    .slice(0, OFFERS_SHOWN)
    .map(({ terms }) => terms);
}

function openTerms() {
  when = seatingFor(currentBoard()).when;
  const choices = offers(currentBoard());
  open("terms-dialog", ({ night, terms: current }) => ({
    offers: choices.map((terms) => ({
      words: termsInWords(terms, night.currency, { inFull: true }),
      terms: JSON.stringify(terms),
      isCurrent: areAlike(terms, (when === "next" && night.next_terms) || current),
    })),
  }));
}

on({
  seats: openSeats,
  terms: openTerms,
  when(data) {
    when = data.when;
    problem = "";
  },
  "save-seats": () => save({ kind: "seats", ...pickedSeats() }),
  "take-terms": ({ terms }) => save({ kind: "terms", terms: JSON.parse(terms) }),
  "other-terms"() {
    const { night, terms } = currentBoard();
    open("terms-form-dialog", () => ({
      isPointsOnly: !night.currency,
      termsFields: drawTermsFields(),
    }));
    const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
    writeTerms(
      form,
      { terms: night.next_terms ?? terms, currency: night.currency },
      { fixCurrency: true },
    );
  },
  async "save-terms"(_, form) {
    const offer = await readTerms(form);
    if (offer) save({ kind: "terms", terms: offer.terms });
  },
});
