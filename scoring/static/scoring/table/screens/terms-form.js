// The fields for a game, its rules and a stake, at set-up and in the middle of a night.
import { focusRefusal } from "../../js/dialog.js";
import { request } from "../../js/request.js";
import { catalogue, nights } from "../device/store.js";
import { areAlike } from "../drawing/board.js";
import { byId, fill, pageData, say } from "../drawing/fill.js";
import { decimalsOf, digitsOf, isInMoney, money } from "../drawing/format.js";
import { Refusal } from "../night/scoring.js";
import { on } from "./actions.js";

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

/** Newest first, after those of the night `uid`. @param {string} [uid] @returns {Offer[]} */
export function recentOffers(uid) {
  const held = nights().sort((one, other) => Number(other.uid === uid) - Number(one.uid === uid));
  const here = held.flatMap(({ rounds, next_terms, opening_terms, currency }) => {
    const used = [
      opening_terms,
      ...rounds.map(({ terms }) => terms),
      ...(next_terms ? [next_terms] : []),
    ];
    return [...new Set(used)].reverse().map((terms) => ({ terms, currency }));
  });
  return [...here, ...catalogue().recent];
}

/** @param {Offer[]} offers */
export function distinct(offers) {
  /** @param {Offer} one @param {Offer} other */
  const isSame = (one, other) =>
    one.currency === other.currency && areAlike(one.terms, other.terms);
  return offers.reduce(
    (kept, offer) => {
      if (!kept.some((one) => isSame(one, offer))) kept.push(offer);
      return kept;
    },
    /** @type {Offer[]} */ ([]),
  );
}

/** @param {HTMLFormElement} form @param {Partial<Offer>} offer */
export function writeTerms(form, { terms, currency = "" }, { fixCurrency = false } = {}) {
  const recent = recentOffers().map((offer) => offer.terms);
  for (const [game, pad] of gamePads) {
    pad.writeTerms(
      form,
      terms?.game === game ? terms : recent.find((one) => one.game === game),
      recent,
    );
  }
  if (terms) fieldOf(form, "game").value = terms.game;
  const menu = /** @type {HTMLSelectElement} */ (form.elements.namedItem("currency"));
  if (![...menu.options].some(({ value }) => value === currency)) menu.add(new Option(currency));
  menu.value = currency;
  menu.disabled = fixCurrency;
  // In the middle of a night, it is mostly the stake that changes.
  if (fixCurrency && currency) byId("stake-row").setAttribute("open", "");
  fieldOf(form, "stake").value = terms && currency ? digitsOf(terms.stake, currency).join(".") : "";
  fieldOf(form, "in_money").checked = Boolean(terms && isInMoney(terms));
  showFields(form);
}

/**
 * Shows what belongs to the chosen game and currency, and how the stake is understood.
 * @param {HTMLFormElement} form
 */
function showFields(form) {
  const [game, currency] = [fieldOf(form, "game").value, fieldOf(form, "currency").value];
  for (const part of form.querySelectorAll("fieldset[data-game]")) {
    if (part instanceof HTMLFieldSetElement) part.hidden = part.dataset.game !== game;
  }
  const mayBeMoney = Boolean(currency && padOf({ game }).takesMoney);
  byId("in-money").hidden = !mayBeMoney;
  const stake = fieldOf(form, "stake");
  stake.disabled =
    (mayBeMoney && fieldOf(form, "in_money").checked) ||
    (!currency && fieldOf(form, "currency").disabled);
  const chosen = /** @type {HTMLInputElement} */ (form.querySelector("[name=game]:checked"));
  byId("game-said").textContent = chosen.labels?.[0].textContent ?? "";
  byId("game-about").textContent = say(`about-${game}`);
  if (currency) byId("for-money").hidden = true;
  const amount = currency && !stake.disabled ? plainAmount(stake.value, currency) : 0;
  byId("stake-said").textContent = stakeSaid(currency, stake, amount);
  const best = amount * (padOf({ game }).bestHand?.(form) ?? 0);
  byId("stake-echo").textContent = best ? say("best-hand", { amount: money(best, currency) }) : "";
}

/** @param {string} currency @param {HTMLInputElement} stake @param {number} amount */
function stakeSaid(currency, stake, amount) {
  if (!currency) return say(byId("for-money").hidden ? "points-only" : "for-money");
  if (stake.disabled) return say("in-money");
  if (!stake.value.trim()) return say("how-much");
  return say("a-point", { amount: amount ? money(amount, currency) : stake.value });
}

/** For a first night, which has no earlier one to go by. @param {HTMLFormElement} form */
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
  const decimals = decimalsOf(currency);
  const text = typed
    .normalize("NFKC")
    .trim()
    .replace(/[០-៩]/g, (digit) => `${"០១២៣៤៥៦៧៨៩".indexOf(digit)}`);
  const ungrouped =
    decimals < 3 && /^[1-9]\d{0,2}(,\d{3})+$/.test(text) ? text.replaceAll(",", "") : text;
  const [, whole, fraction = ""] = ungrouped.match(/^(\d+)(?:[.,](\d{1,2}))?$/) ?? [];
  if (!whole || fraction.length > decimals) return 0;
  const amount = Number(whole + fraction.padEnd(decimals, "0"));
  return amount <= MOST_STAKE ? amount : 0;
}

/** @param {HTMLFormElement} form @returns {Promise<{ amount?: number, problem?: string }>} */
async function readStake(form) {
  const { value: text, disabled } = fieldOf(form, "stake");
  const currency = fieldOf(form, "currency").value;
  if (!currency)
    return text.trim() && !disabled ? { problem: say("needs-currency") } : { amount: 0 };
  if (!text.trim() && !disabled) return { problem: say("needs-amount") };
  const amount = disabled ? 1 : plainAmount(text, currency);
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
    const rules = padOf({ game }).readTerms(
      form,
      recentOffers().map(({ terms }) => terms),
    );
    if (!problem)
      return { terms: { game, ...rules, stake }, currency: fieldOf(form, "currency").value };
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
  const { form } = /** @type {HTMLInputElement} */ (target);
  if (form?.elements.namedItem("game")) showFields(form);
});
