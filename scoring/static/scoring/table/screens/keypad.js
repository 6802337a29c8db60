// Typing amounts and points as people say them, on the screen's keys or on a keyboard.
import { dialog } from "../../js/dialog.js";
import { changed } from "../device/storage.js";
import { byId } from "../drawing/fill.js";
import { decimalsOf } from "../drawing/format.js";
import { sum } from "../session/points.js";
import { on } from "./actions.js";

const POINT_DECIMALS = 2;
const LONGEST = 18;
const KHMER_DIGITS = "០១២៣៤៥៦៧៨៩";
/** @type {Record<string, string>} */
const NAMED_KEYS = { Backspace: "back", "−": "-" };

/** @param {string} text With any digits, in any width. */
export const plainDigits = (text) =>
  text.normalize("NFKC").replace(/[០-៩]/g, (digit) => `${KHMER_DIGITS.indexOf(digit)}`);

/**
 * In smallest units. NaN for any spelling that could mean something else.
 * @param {string} text @param {number} decimals
 */
export function unitsIn(text, decimals) {
  const groups = decimals ? /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/ : /^[1-9]\d{0,2}([.,]\d{3})+$/;
  const isGrouped = decimals < 3 && groups.test(text);
  const ungrouped = isGrouped ? text.replace(decimals ? /,/g : /[.,]/g, "") : text;
  const [, whole, fraction = ""] = ungrouped.match(/^(\d*)(?:[.,](\d{0,2}))?$/) ?? [];
  if (whole === undefined || fraction.length > decimals) return Number.NaN;
  return Number(whole + fraction.padEnd(decimals, "0"));
}

/** A column of typed numbers: smallest units of a currency or, with none, points. */
export class Column {
  /** @param {number} length @param {{ currency: string, most: number, isSigned?: boolean }} unit */
  constructor(length, { currency, most, isSigned = true }) {
    /** @type {string[]} */
    this.typed = Array(length).fill("");
    this.currency = currency;
    this.most = most;
    this.isSigned = isSigned;
    this.at = 0;
  }

  /** @param {string} key "sign", "back", "next", or what is typed. A minus after a figure subtracts. */
  press(key) {
    const text = this.typed[this.at];
    if (key === "next") this.at = (this.at + 1) % this.typed.length;
    else if (key === "back") this.typed[this.at] = text.slice(0, -1);
    else if (key !== "sign") this.#add(text, key);
    else if (this.isSigned) this.typed[this.at] = text.startsWith("-") ? text.slice(1) : `-${text}`;
  }

  /** @param {string} text @param {string} key */
  #add(text, key) {
    const longer = (text + key).replace(/^(-?)0+(?=\d)/, "$1");
    const isTooLarge = Math.abs(this.#read(longer) ?? 0) > this.most;
    if (!isTooLarge && longer.length <= LONGEST) this.typed[this.at] = longer;
  }

  /** @param {string} text */
  #read(text) {
    if (/^[-+]?[.,]?$/.test(text)) return null;
    const units = sum(
      text.split(/(?=[-+])/).map((term) => {
        const size = /\d/.test(term)
          ? unitsIn(term.replace(/^[-+]/, ""), this.#decimals)
          : Number.NaN;
        return term.startsWith("-") ? 0 - size : size;
      }),
    );
    if (units < 0 && !this.isSigned) return Number.NaN;
    return this.currency ? units : units / 10 ** POINT_DECIMALS;
  }

  get #decimals() {
    return this.currency ? decimalsOf(this.currency) : POINT_DECIMALS;
  }

  /** Null where nothing is typed, and NaN where it cannot be read. */
  get numbers() {
    return this.typed.map((text) => this.#read(text));
  }

  get isUnreadable() {
    return this.numbers.some(Number.isNaN);
  }

  /**
   * What is typed, while that is not yet a whole figure; and then the figure.
   * @param {number} row @param {(number: number) => string} write
   */
  shown(row, write) {
    const [text, number] = [this.typed[row], this.numbers[row]];
    const isHalfTyped = number === null || Number.isNaN(number) || /[.,]$/.test(text);
    return isHalfTyped ? text.replace("-", "−") : write(number);
  }

  /** For `keypad.html`. */
  get keys() {
    return {
      digits: [7, 8, 9, 4, 5, 6, 1, 2, 3].map((digit) => ({ digit })),
      extraKey: this.#decimals ? "." : "000",
      hasNoSign: !this.isSigned,
      hasNoNext: this.typed.length < 2,
    };
  }
}

/** @type {() => Column | undefined} */
let columnNow = () => undefined;

/** @param {() => Column | undefined} column That which the open pad's keys type into. */
export function useKeypad(column) {
  columnNow = column;
}

/** The button that a keyboard's Enter should press next. */
function focusNext() {
  const column = columnNow();
  const isLast = !column || column.at === column.typed.length - 1;
  (isLast ? byId("record") : byId("next-row"))?.focus({ preventScroll: true });
}

/** While it is, a space belongs to the figure, and presses no button. */
let isTyping = false;

// A letter is kept too. It makes the figure unreadable, where leaving it out would make another.
document.addEventListener("keydown", (event) => {
  if (event.key === "Shift") return;
  const typed = plainDigits(event.key);
  const key = NAMED_KEYS[typed] ?? (typed.length === 1 ? typed : "");
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  isTyping =
    Boolean(key && !isShortcut && dialog.querySelector(".keypad")) && (key !== " " || isTyping);
  if (!isTyping) return;
  event.preventDefault();
  if (!/^[ \p{Sc}]$/u.test(key)) columnNow()?.press(key);
  changed();
  // After the redraw, which may be what enables Record.
  queueMicrotask(focusNext);
});

on({ press: ({ key }) => columnNow()?.press(key) });
