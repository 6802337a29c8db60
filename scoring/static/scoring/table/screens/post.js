// A session's picture and text, made with no server. money/selectors/share.py makes the fuller ones.
import { qrOf } from "../device/qrs.js";
import { termsInWords } from "../drawing/board.js";
import { say } from "../drawing/fill.js";
import { dayAndClock, plain, sessionName, signedMoney } from "../drawing/format.js";
import { lookOf } from "../drawing/looks.js";
import { nameOf } from "../session/names.js";
import { gameOf, isInMoney, isTouched } from "../session/scoring.js";
import { amountOf, notesOf, settlementOf } from "./settlement.js";

/** @typedef {import("./settlement.js").Line} Line */

/** @param {unknown[]} parts */
const dotted = (parts) => parts.filter(Boolean).join(" · ");

/**
 * Such as "12 rounds · Make ten · Classic · 500 ៛ a point". The last terms are named only if the figures
 * are theirs.
 * @param {Board} board
 */
export function aboutSession({ session, open, terms, tally: { totals } }, withMoney = true) {
  const unplayed = session.rounds.filter(
    (round) => round.voided || (round === open?.round && !isTouched(round)),
  );
  const count = session.first - 1 + session.rounds.length - unplayed.length;
  const theirs = totals.filter(({ game }) => game === gameOf(terms));
  const areTheirs = session.currency
    ? theirs.length === totals.length &&
      theirs.every(({ points, money }) => money === points * terms.stake)
    : theirs.length > 0;
  const named = withMoney ? termsInWords(terms, session.currency) : terms.name;
  return dotted([say("rounds", { count }), areTheirs && named]);
}

/** @param {string} player @param {Session} session */
function faceOf(player, session) {
  const { colour, initial } = lookOf(player, session);
  return { colour: Number(colour.replace("colour-", "")), initial };
}

/** @param {import("../device/qrs.js").HeldQr | undefined} qr */
export function qrWarning(qr) {
  const its = qr?.account.currency;
  const other = its && its !== qr.currency && say("other-currency", { its, currency: qr.currency });
  return dotted([other, qr?.news]);
}

/** A payee has one, so that their QR is there once. @param {Line[]} unpaid @param {Session} session */
function cardsOf(unpaid, session) {
  return [...new Set(unpaid.map(({ payee }) => payee))].map((payee) => {
    const qr = qrOf(payee, session.currency);
    const theirs = unpaid.filter((line) => line.payee === payee);
    return {
      ...faceOf(payee, session),
      title: say("pay", { payee: nameOf(payee) }),
      rows: theirs.map((line) => [nameOf(line.payer), amountOf(line, session)]),
      image: qr?.image ?? "",
      caption: dotted([qr?.account.name, qrWarning(qr)]),
      is_code: true,
    };
  });
}

/** What its payer says that they have paid. @param {Line} line @param {Session} session */
export const claimsOf = ({ payer, key }, { claims = [] }) =>
  dotted(claims.map(([player, words]) => player === payer && !key && words));

/** @param {Line} line */
export const whoPays = ({ payer, payee }, sentence = "pays") =>
  say(sentence, { payer: nameOf(payer), payee: nameOf(payee) });

/**
 * The picture has no footer yet, so that it changes only when the session does.
 * @param {Board} board @param {boolean} withMoney
 */
export function postOf(board, withMoney) {
  const { session, terms } = board;
  const settlement = settlementOf(board);
  const { results, isMixed, best } = settlement;
  const currency = withMoney ? session.currency : "";
  const hasPoints = !session.currency || !(isMixed || isInMoney(terms));
  const isExplained =
    currency &&
    !session.voided &&
    !session.is_carried &&
    !session.gathering &&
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
      ...faceOf(player, session),
      name,
      cells,
      result: isExplained ? owed : best && !currency ? 0 : won,
      text,
    };
  });

  const unpaid = withMoney ? settlement.lines.filter(({ key }) => !key) : [];
  const notes = withMoney
    ? notesOf(session, settlement)
    : session.voided
      ? [say("night-voided")]
      : [];
  if (board.open) notes.unshift(say("not-ended"));
  const title = sessionName(session);
  const subtitle = dotted([dayAndClock(session.started_at), aboutSession(board, withMoney)]);
  const dues = unpaid.map((line) =>
    dotted([whoPays(line), amountOf(line, session), claimsOf(line, session)]),
  );
  const paragraphs = [
    [dotted([title, subtitle]), ...rows.map(({ text }) => text)],
    [...notes, ...dues],
  ];
  return {
    picture: { title, subtitle, headings, rows, lines: [], notes, cards: cardsOf(unpaid, session) },
    text: paragraphs
      .map((lines) => lines.join("\n"))
      .join("\n\n")
      .trim(),
  };
}
