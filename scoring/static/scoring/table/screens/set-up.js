// Opening a table.

import { inStorage } from "../../js/storage.js";
import { asTable, otherTables } from "../device/gathering.js";
import { changed, LEDGER } from "../device/storage.js";
import { randomHex, sessionOf } from "../device/store.js";
import { seatsOf, termsInWords } from "../drawing/board.js";
import { byId, say } from "../drawing/fill.js";
import * as format from "../drawing/format.js";
import { directory, tidy } from "../session/names.js";
import { boardOf, scorerOf, scorers } from "../session/scoring.js";
import { on, showRefusal } from "./actions.js";
import { tryToQueue } from "./entering.js";
import { distinct, recentOffers, USUAL_TERMS } from "./game-list.js";
import { pastSessions } from "./home.js";
import { goTo, hashOf, route } from "./routes.js";
import { drawPicker, pickedSeats, usePicker } from "./seat-picker.js";
import { statusValues } from "./status.js";
import {
  askAboutMoney,
  drawTermsFields,
  fieldOf,
  readTerms,
  refuseField,
  writeTerms,
} from "./terms-form.js";

const DRAFT = `${LEDGER}:set-up`;
const OFFERS_SHOWN = 6;
const MOST_TABLES = 10;
const DAY_MS = 24 * 60 * 60 * 1000;

const setUpForm = () => /** @type {HTMLFormElement | null} */ (byId("set-up"));

/** The session to which a table is being added. */
const besideSession = () => (route().screen === "beside" ? sessionOf(route().uid) : undefined);

function chosenScorer() {
  const form = setUpForm();
  return (form && scorers.get(fieldOf(form, "game").value)) || scorerOf(USUAL_TERMS);
}

/** @type {import("./seat-picker.js").Picker} */
const picker = {
  players: [],
  dealer: null,
  present: [],
  others: () =>
    [besideSession() ?? []]
      .flat()
      .flatMap((session) => [asTable(session), ...otherTables(session)]),
  most: () => chosenScorer().mostSeats,
  hasDealer: () => Boolean(chosenScorer().nextDealer),
  add: (players, player) => [...players, player],
};
let problem = "";

/** @returns {Drawing} */
export function drawSetUp() {
  if (!setUpForm()) usePicker(Object.assign(picker, { players: [], dealer: null }));
  const offers = distinct(recentOffers())
    .slice(0, OFFERS_SHOWN)
    .map((offer) => ({
      words: termsInWords(offer.terms, offer.currency, { inFull: true }),
      offer: JSON.stringify(offer),
    }));
  const count = picker.players.length;
  return {
    title: say(besideSession() ? "add-table" : "new-table"),
    template: "set-up-screen",
    values: {
      ...statusValues(),
      isBeside: Boolean(besideSession()),
      picker: drawPicker(say("draw-dealer")),
      offers: offers.length > 1 && !besideSession() ? offers : [],
      start: count > 1 ? say("start-with", { count }) : say("start"),
      problem,
      termsFields: drawTermsFields(),
    },
    onArrival,
  };
}

function onArrival() {
  const form = /** @type {HTMLFormElement} */ (setUpForm());
  const after = sessionOf(route().uid);
  if (after && !besideSession()) picker.players = [...seatsOf(boardOf(after))];
  problem = "";
  const [last] = after ? [after] : pastSessions();
  const usual = last ? { terms: last.opening_terms, currency: last.currency } : recentOffers()[0];
  // A gathering has one currency.
  const fixCurrency = Boolean(after && besideSession() && usual.currency);
  writeTerms(form, usual ?? {}, { fixCurrency });
  if (!usual) askAboutMoney(form);
  restoreDraft(form);
  changed();
}

/** @param {HTMLFormElement} form */
const inputsOf = (form) =>
  /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]:not([name=dealer])")]);

// A change of language, or a new edition of the page, loads it afresh.
window.addEventListener("pagehide", () => {
  const form = setUpForm();
  const fields = form && inputsOf(form).map(({ value, checked }) => ({ value, checked }));
  const draft = JSON.stringify(
    fields && {
      players: picker.players,
      dealer: picker.dealer,
      names: [...directory],
      fields,
      isFor: fieldOf(form, "stake").dataset.isFor,
    },
  );
  inStorage(() => sessionStorage.setItem(DRAFT, draft));
});

// WebKit empties the text fields of a page that Back takes from its cache, just after this event.
window.addEventListener("pageshow", ({ persisted }) => {
  const form = setUpForm();
  if (persisted && form) setTimeout(() => restoreDraft(form));
});

/** @param {HTMLFormElement} form */
function restoreDraft(form) {
  const draft = inStorage(() => JSON.parse(sessionStorage.getItem(DRAFT) ?? "null"));
  inStorage(() => sessionStorage.removeItem(DRAFT));
  const inputs = inputsOf(form);
  if (draft?.fields.length !== inputs.length) return;
  for (const [uid, name] of draft.names ?? []) if (!directory.has(uid)) directory.set(uid, name);
  Object.assign(picker, { players: draft.players, dealer: draft.dealer });
  for (const [place, input] of inputs.entries()) Object.assign(input, draft.fields[place]);
  fieldOf(form, "stake").dataset.isFor = draft.isFor ?? "point";
  fieldOf(form, "stake").dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {string} digits 32 of them, in hexadecimal. */
export const uidFrom = (digits) => digits.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

/**
 * The sentence of a refusal, or "" once the table is open.
 * @param {Offer & { seats: string[], bench: string[], dealer?: string | null,
 *   name?: string, played_at?: string, beside?: string }} table
 */
export function startSession(table, { replace = false, uid = uidFrom(randomHex(32)) } = {}) {
  const { seats, terms } = table;
  // Drawn by the uid, so that two devices which open one table draw the same dealer.
  const drawn = scorers.get(terms.game)?.nextDealer
    ? seats[Number.parseInt(uid.slice(0, 8), 16) % seats.length]
    : null;
  const refusal = tryToQueue(
    { kind: "start", name: "", ...table, dealer: table.dealer ?? drawn },
    uid,
  );
  if (!refusal) goTo(hashOf("table", uid), { replace });
  return refusal;
}

// A refusal goes once the table sets about mending it.
document.addEventListener("input", () => {
  problem = "";
  const form = setUpForm();
  if (form) sayNameAndDate(form);
});

/** @param {HTMLFormElement} form */
function sayNameAndDate(form) {
  const { value, validity } = fieldOf(form, "date");
  const date = new Date(`${value}T20:00`);
  const said = [
    tidy(fieldOf(form, "name").value),
    date.getTime() ? format.day(date) : !validity.badInput && say("today"),
  ];
  byId("date-said").textContent = said.filter(Boolean).join(" · ");
}

on({
  "use-terms": ({ offer }, button) => writeTerms(button.form, JSON.parse(offer)),
  async start(_, form) {
    const seating = pickedSeats();
    const offer = await readTerms(form);
    if (!offer) return;
    // A date that lacks a part has no value, like one that was left empty.
    const { value: day, validity } = fieldOf(form, "date");
    sayNameAndDate(form);
    if (validity.badInput) return refuseField(form, "date", say("part-of-date"));
    const playedAt = day ? new Date(`${day}T20:00`) : null;
    if (playedAt && !(playedAt.getFullYear() >= 1970 && playedAt.getTime() < Date.now() + DAY_MS)) {
      return refuseField(form, "date", say("bad-date"));
    }
    const extras = { name: tidy(fieldOf(form, "name").value), played_at: playedAt?.toISOString() };
    const beside = besideSession()?.uid;
    const isFull = picker.others().filter(({ seats }) => seats.length).length >= MOST_TABLES;
    // Back from the table should not lead to this form.
    problem = isFull
      ? say("too-many-tables")
      : startSession({ ...seating, ...offer, ...extras, beside }, { replace: true });
    if (problem) showRefusal();
  },
});
