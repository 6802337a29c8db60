// The fields for a game, its rules and a stake, at set-up and in the middle of a session.
import { focusRefusal } from "../../js/dialog.js";
import { request } from "../../js/request.js";
import { byId, fill, pageData, say } from "../drawing/fill.js";
import { decimalsOf, digitsOf, money, readyMade } from "../drawing/format.js";
import { keyOf, tidy } from "../session/names.js";
import { isInMoney, Refusal } from "../session/scoring.js";
import { on } from "./actions.js";
import { gamesOnOffer, USUAL_TERMS, usualKey } from "./game-list.js";
import { plainDigits, unitsIn } from "./keypad.js";

const MOST_STAKE = pageData("limits").stake;

/** What a scorekeeper does in each game, by the game's key. @type {Map<string, GamePad>} */
export const gamePads = new Map();

/** @param {{ game: string }} terms */
export const padOf = ({ game }) => /** @type {GamePad} */ (gamePads.get(game));

/** @param {HTMLFormElement} form @param {string} name */
export const fieldOf = (form, name) =>
  /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** Inside `data-kept`, so that a redraw leaves what is typed. */
export const drawTermsFields = () => fill("terms-form");

/** @type {ReturnType<typeof gamesOnOffer>} */
let listed = [];

/** @param {HTMLFormElement} form @param {Partial<Offer>} offer */
export function writeTerms(form, offer, { fixCurrency = false } = {}) {
  const { terms = USUAL_TERMS, currency = "" } = offer;
  listed = gamesOnOffer(offer);
  byId("games").replaceChildren(
    fill("game-list", { games: listed.map((one, place) => ({ ...one, place })) }),
  );
  fieldOf(form, "listed").value =
    `${listed.findIndex((one) => usualKey(one.terms) === usualKey(terms))}`;
  for (const [game, pad] of gamePads)
    pad.writeTerms?.(form, listed.find((one) => one.terms.game === game)?.terms);
  fieldOf(form, "currency").disabled = fixCurrency;
  // In the middle of a session, it is mostly the stake that changes.
  if (fixCurrency && currency) byId("stake-row").setAttribute("open", "");
  writeGame(form, terms);
  writeAmount(form, { terms, currency });
  showFields(form);
}

/** @param {HTMLFormElement} form @param {Terms} terms */
function writeGame(form, terms) {
  fieldOf(form, "game").value = terms.game;
  fieldOf(form, "game_name").value = terms.name;
  padOf(terms).writeTerms?.(form, terms);
}

/** @param {HTMLFormElement} form @param {Offer} offer */
function writeAmount(form, { terms, currency }) {
  const menu = /** @type {HTMLSelectElement} */ (form.elements.namedItem("currency"));
  if (![...menu.options].some(({ value }) => value === currency)) menu.add(new Option(currency));
  menu.value = currency;
  const amount = padOf(terms).amountOf?.(terms) ?? (isInMoney(terms) ? 0 : terms.stake);
  fieldOf(form, "stake").value = amount && currency ? digitsOf(amount, currency).join(".") : "";
  fieldOf(form, "stake").dataset.isFor = amountIsFor(form);
  fieldOf(form, "in_money").checked = isInMoney(terms);
}

/** A game comes with its own amount, where it has one in a currency that can be used. @param {HTMLFormElement} form */
function chooseGame(form) {
  const chosen = listed[Number(fieldOf(form, "listed").value)];
  const { value: currency, disabled: isFixed } = fieldOf(form, "currency");
  writeGame(form, chosen?.terms ?? { ...USUAL_TERMS, game: pageData("limits").named_game });
  fieldOf(form, "in_money").checked = false;
  if (chosen && !chosen.isNew && (chosen.currency === currency || !isFixed))
    writeAmount(form, chosen);
  else byId("stake-row").setAttribute("open", "");
}

/** "point", or what else the form's amount is for. @param {HTMLFormElement} form */
const amountIsFor = (form) =>
  padOf({ game: fieldOf(form, "game").value }).amountIsFor?.(form) ?? "point";

/**
 * Shows what belongs to the chosen game and currency, and how the stake is understood.
 * @param {HTMLFormElement} form
 */
function showFields(form) {
  const [game, currency] = [fieldOf(form, "game").value, fieldOf(form, "currency").value];
  for (const part of form.querySelectorAll("[data-game]")) {
    if (part instanceof HTMLElement) part.hidden = part.dataset.game !== game;
  }
  const chosen = listed[Number(fieldOf(form, "listed").value)];
  byId("own-game").hidden = Boolean(chosen);
  byId("game-said").textContent =
    chosen?.label || tidy(fieldOf(form, "game_name").value) || say("another-game");
  byId("game-about").textContent = say(`about-${game}`);

  const [stake, isFor] = [fieldOf(form, "stake"), amountIsFor(form)];
  // So much for each point is no amount for a match or a buy-in.
  if (stake.dataset.isFor !== isFor) stake.value = "";
  stake.dataset.isFor = isFor;
  const mayBeMoney = Boolean(currency && padOf({ game }).takesMoney);
  byId("in-money").hidden = !mayBeMoney;
  stake.disabled =
    (mayBeMoney && fieldOf(form, "in_money").checked) ||
    (!currency && fieldOf(form, "currency").disabled);
  if (currency) byId("for-money").hidden = true;
  const amount = currency && !stake.disabled ? plainAmount(stake.value, currency) : 0;
  byId("stake-label").textContent = say(`amount-for-${isFor}`);
  byId("stake-said").textContent = stakeSaid(currency, stake, amount);
  const best = amount * (padOf({ game }).bestHand?.(form) ?? 0);
  byId("stake-echo").textContent = best ? say("best-hand", { amount: money(best, currency) }) : "";
}

/** @param {string} currency @param {HTMLInputElement} stake @param {number} amount */
function stakeSaid(currency, stake, amount) {
  if (!currency) return say(byId("for-money").hidden ? "points-only" : "for-money");
  if (stake.disabled) return say("in-money");
  if (!stake.value.trim()) return say(`how-much-a-${stake.dataset.isFor}`);
  return say(`a-${stake.dataset.isFor}`, {
    amount: amount ? money(amount, currency) : stake.value,
  });
}

/** For a first session, which has no earlier one to go by. @param {HTMLFormElement} form */
export function askAboutMoney(form) {
  byId("for-money").hidden = false;
  byId("stake-row").setAttribute("open", "");
  showFields(form);
}

/**
 * Only spellings that can mean nothing else. The server reads all the others.
 * @param {string} typed @param {string} currency
 */
function plainAmount(typed, currency) {
  const amount = unitsIn(plainDigits(typed).trim(), decimalsOf(currency));
  return amount <= MOST_STAKE ? amount : 0;
}

/** @param {HTMLFormElement} form @returns {Promise<{ amount?: number, problem?: string }>} */
async function readStake(form) {
  const { value: text, disabled } = fieldOf(form, "stake");
  const currency = fieldOf(form, "currency").value;
  if (!currency && padOf({ game: fieldOf(form, "game").value }).needsCurrency)
    return { problem: say("played-for-money") };
  if (disabled) return { amount: 0 };
  if (!currency) return text.trim() ? { problem: say("needs-currency") } : { amount: 0 };
  if (!text.trim()) return { problem: say("needs-amount") };
  const amount = plainAmount(text, currency);
  if (amount) return { amount };
  const answer = await request(
    `${document.body.dataset.stakeUrl}?${new URLSearchParams({ text, currency })}`,
  );
  const isRead = answer?.headers.get("Content-Type") === "application/json";
  return answer && isRead ? JSON.parse(answer.text) : { problem: say("plain-digits") };
}

/**
 * Puts a refusal beside its field, in view.
 * @param {HTMLFormElement} form @param {string} name @param {string} problem
 */
export function refuseField(form, name, problem) {
  const field = fieldOf(form, name);
  byId(`${name}-problem`).textContent = problem;
  field.setAttribute("aria-invalid", "true");
  focusRefusal(form);
}

/** As the group wrote it before, and a ready-made game's in English. @param {HTMLFormElement} form */
function readName(form) {
  if (fieldOf(form, "game").value === USUAL_TERMS.game) return "";
  const name = tidy(fieldOf(form, "game_name").value);
  if (!keyOf(name) || keyOf(name) === USUAL_TERMS.game)
    throw new Refusal("needs-game-name", { field: "game_name" });
  const known = listed.find(({ terms }) => keyOf(terms.name) === keyOf(name));
  return (known ?? readyMade(name))?.terms.name ?? name;
}

/** Null if a field is refused. @param {HTMLFormElement} form @returns {Promise<Offer | null>} */
export async function readTerms(form) {
  for (const field of form.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    byId(`${field.getAttribute("name")}-problem`).textContent = "";
  }
  const game = fieldOf(form, "game").value;
  const { amount: stake = 0, problem } = await readStake(form);
  if (!form.isConnected) return null;
  try {
    const currency = fieldOf(form, "currency").value;
    const chosen = { game, name: readName(form), rules: {}, stake };
    const terms = padOf({ game }).readTerms(form, { terms: chosen, currency });
    if (!problem) return { terms, currency };
    refuseField(form, "stake", problem);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refuseField(form, error.values.field, say(error.message));
  }
  return null;
}

on({
  "play-for"({ currency }, { form }) {
    fieldOf(form, "currency").value = currency;
    byId("for-money").hidden = true;
    showFields(form);
    if (currency) return fieldOf(form, "stake").focus();
    fieldOf(form, "stake").value = "";
    byId("stake-row").removeAttribute("open");
  },
});

document.addEventListener("input", ({ target }) => {
  const { form, name } = /** @type {HTMLInputElement} */ (target);
  if (!form?.elements.namedItem("listed")) return;
  if (name === "listed") chooseGame(form);
  showFields(form);
});
