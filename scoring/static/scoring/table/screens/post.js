// A night's picture and text, made with no server. money/selectors/share.py makes the fuller ones.
import { qrOf } from "../device/qrs.js";
import { termsInWords } from "../drawing/board.js";
import { say } from "../drawing/fill.js";
import { dayAndClock, nightName, plain, signedMoney } from "../drawing/format.js";
import { lookOf } from "../drawing/looks.js";
import { nameOf } from "../night/names.js";
import { gameOf, isInMoney, isTouched } from "../night/scoring.js";
import { amountOf, notesOf, settlementOf } from "./settlement.js";

/** @typedef {import("./settlement.js").Line} Line */

/** @param {unknown[]} parts */
const dotted = (parts) => parts.filter(Boolean).join(" · ");

/**
 * Such as "12 rounds · Make ten · Classic · 500 ៛ a point". The last terms are named only if the figures
 * are theirs.
 * @param {Board} board
 */
export function aboutNight({ night, open, terms, tally: { totals } }, withMoney = true) {
  const unplayed = night.rounds.filter(
    (round) => round.voided || (round === open?.round && !isTouched(round)),
  );
  const count = night.first - 1 + night.rounds.length - unplayed.length;
  const theirs = totals.filter(({ game }) => game === gameOf(terms));
  const areTheirs = night.currency
    ? theirs.length === totals.length &&
      theirs.every(({ points, money }) => money === points * terms.stake)
    : theirs.length > 0;
  const named = withMoney ? termsInWords(terms, night.currency) : terms.name;
  return dotted([say("rounds", { count }), areTheirs && named]);
}

/** @param {string} player @param {Night} night */
function faceOf(player, night) {
  const { colour, initial } = lookOf(player, night);
  return { colour: Number(colour.replace("colour-", "")), initial };
}

/** @param {import("../device/qrs.js").HeldQr | undefined} qr */
export function qrWarning(qr) {
  const its = qr?.account.currency;
  const other = its && its !== qr.currency && say("other-currency", { its, currency: qr.currency });
  return dotted([other, qr?.news]);
}

/** A payee has one, so that their QR is there once. @param {Line[]} unpaid @param {Night} night */
function cardsOf(unpaid, night) {
  return [...new Set(unpaid.map(({ payee }) => payee))].map((payee) => {
    const qr = qrOf(payee, night.currency);
    const theirs = unpaid.filter((line) => line.payee === payee);
    return {
      ...faceOf(payee, night),
      title: say("pay", { payee: nameOf(payee) }),
      rows: theirs.map((line) => [nameOf(line.payer), amountOf(line, night)]),
      image: qr?.image ?? "",
      caption: dotted([qr?.account.name, qrWarning(qr)]),
      is_code: true,
    };
  });
}

/** What its payer says that they have paid. @param {Line} line @param {Night} night */
export const claimsOf = ({ payer, key }, { claims = [] }) =>
  dotted(claims.map(([player, words]) => player === payer && !key && words));

/** @param {Line} line */
export const whoPays = ({ payer, payee }, sentence = "pays") =>
  say(sentence, { payer: nameOf(payer), payee: nameOf(payee) });

/**
 * The picture has no footer yet, so that it changes only when the night does.
 * @param {Board} board @param {boolean} withMoney
 */
export function postOf(board, withMoney) {
  const { night, terms } = board;
  const settlement = settlementOf(board);
  const { results, isMixed, best } = settlement;
  const currency = withMoney ? night.currency : "";
  const hasPoints = !night.currency || !(isMixed || isInMoney(terms));
  const isExplained =
    currency &&
    !night.voided &&
    !night.is_carried &&
    !night.gathering &&
    results.some(({ won, owed }) => won !== owed);
  const explained = ["from-play", "paid-and-costs", "now"].map((name) => say(name));
  const headings = isExplained ? explained : [say(currency ? "from-play" : "points-heading")];

  const rows = results.map(({ player, points, matches, won, owed }) => {
    const amounts = isExplained ? [won, owed - won, owed] : [won];
    const matchesWon = best && matches ? ` · ${say("matches", { count: matches })}` : "";
    const written = hasPoints ? plain(points, best) + matchesWon : "";
    const cells = currency ? amounts.map((amount) => signedMoney(amount, currency)) : [written];
    const name = nameOf(player);
    const working =
      isExplained && won !== owed
        ? `(${explained[0]} ${cells[0]} · ${explained[1]} ${cells[1]}) → ${cells[2]}`
        : currency && (written ? `(${cells[0]})` : cells[0]);
    const text = [name, written, working].filter(Boolean).join(" ");
    return {
      ...faceOf(player, night),
      name,
      cells,
      result: isExplained ? owed : best && !currency ? 0 : won,
      text,
    };
  });

  const unpaid = withMoney ? settlement.lines.filter(({ key }) => !key) : [];
  const notes = withMoney ? notesOf(night, settlement) : night.voided ? [say("night-voided")] : [];
  if (board.open) notes.unshift(say("not-ended"));
  const title = nightName(night);
  const subtitle = dotted([dayAndClock(night.started_at), aboutNight(board, withMoney)]);
  const dues = unpaid.map((line) =>
    dotted([whoPays(line), amountOf(line, night), claimsOf(line, night)]),
  );
  const paragraphs = [
    [dotted([title, subtitle]), ...rows.map(({ text }) => text)],
    [...notes, ...dues],
  ];
  return {
    picture: { title, subtitle, headings, rows, lines: [], notes, cards: cardsOf(unpaid, night) },
    text: paragraphs
      .map((lines) => lines.join("\n"))
      .join("\n\n")
      .trim(),
  };
}
