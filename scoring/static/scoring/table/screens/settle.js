// Settling up on the device. If the server answers at once, its own fuller page takes over.
import { holdTaps } from "../../js/dialog.js";
import { qrOf } from "../device/qrs.js";
import { queue, sessionOf } from "../device/store.js";
import { link, syncNow } from "../device/sync.js";

import { datedName, plain, sessionName, signedMoney, tone, widthOf } from "../drawing/format.js";
import { lookOf } from "../drawing/looks.js";
import { nameOf } from "../session/names.js";
import { on, openDialog } from "./actions.js";
import { enter } from "./entering.js";
import { currentBoard } from "./pads.js";
import { aboutSession, claimsOf, qrWarning, whoPays } from "./post.js";
import { goTo, hashOf, leaveFor, route } from "./routes.js";
import "./sending.js";
import { amountOf, notesOf, settlementOf } from "./settlement.js";
import { statusValues } from "./status.js";

/** @typedef {import("./settlement.js").Line} Line */

/** After this long the table is reading this page, and it stays. */
const PATIENCE_MS = 4000;
/** A touch as soon as this is the second half of a double tap. */
const BOUNCE_MS = 500;
/** The letters of a figure, and of a name, that fit where four faces are side by side. */
const [FIGURE_ROOM, NAME_ROOM] = [7, 12];

let touchedAt = 0;
for (const type of ["pointerdown", "keydown"]) {
  document.addEventListener(type, ({ timeStamp }) => {
    touchedAt = timeStamp;
  });
}

export async function settleUp() {
  const [{ uid }, askedAt] = [route(), performance.now()];
  goTo(hashOf("settle", uid));
  if (link.inReach === false) return;
  await syncNow();
  const isInUse = touchedAt > askedAt + BOUNCE_MS || performance.now() > askedAt + PATIENCE_MS;
  const url = link.inReach && !queue(uid).length && sessionOf(uid)?.urls.settle;
  if (url && route().screen === "settle" && !isInUse) leaveFor(url, { replace: true });
}

/** @param {Line} line @param {Session} session */
const lineValues = (line, session) => ({
  ...line,
  who: whoPays(line, line.key ? "paid" : "pays"),
  figure: amountOf(line, session),
  claims: claimsOf(line, session),
  canPay: session.currency && !line.key,
  faces: [line.payer, line.payee].map((player) => lookOf(player, session)),
});

/** @returns {Drawing} */
export function drawSettle() {
  const board = currentBoard();
  const { session } = board;
  const settlement = settlementOf(board);
  const { lines } = settlement;
  const results = settlement.results.map(({ player, won }) => ({
    ...lookOf(player, session),
    player: nameOf(player),
    // Riel run to many digits, so their sign is left to the transfers.
    figure: session.currency
      ? signedMoney(won, session.currency).replace(/\s?៛/, "")
      : plain(won, settlement.best),
    tone: settlement.best && !session.currency ? "" : tone(won),
  }));
  const needsRoom = results.some(
    ({ player, figure }) => figure.length > FIGURE_ROOM || widthOf(player) > NAME_ROOM,
  );
  const paid = lines.filter(({ key }) => key).length;
  return {
    title: sessionName(session),
    template: "settle-screen",
    values: {
      ...statusValues(session.uid),
      name: datedName(session),
      about: aboutSession(board),
      tableHash: hashOf("table", session.uid),
      canOpen: session.currency && lines.length,
      hasBesides: session.besides.length > 0 && paid < lines.length,
      notes: notesOf(session, settlement).join(" "),
      results,
      room: needsRoom ? "roomy" : "",
      paid,
      count: lines.length,
      lines: lines.map((line, place) => ({
        ...lineValues(line, session),
        place,
        look: line.key ? "paid" : "",
        isInPoints: !session.currency,
      })),
    },
  };
}

/** The sheet keeps to that transfer, whatever becomes of the plan. @param {Values} data */
function showTransfer({ payer, payee, amount, key = "" }) {
  const opened = { payer, payee, amount: Number(amount), key };
  function values() {
    const board = currentBoard();
    const isCurrent = settlementOf(board).lines.some(
      (line) =>
        line.payer === payer &&
        line.payee === payee &&
        line.amount === opened.amount &&
        !line.key === !key,
    );
    const isDue = isCurrent && !key;
    const canUndo = queue().some((command) => command.key === key);
    const qr = isDue ? qrOf(payee, board.session.currency) : undefined;
    return {
      ...lineValues(opened, board.session),
      payeeName: nameOf(payee),
      isCurrent,
      isDue,
      canUndo,
      hasLanded: key && !canUndo,
      image: qr?.image,
      account: qr?.account.name,
      warning: qrWarning(qr),
      lacksQr: isDue && !qr?.image,
    };
  }
  let shown = JSON.stringify(values());
  openDialog("transfer-sheet", values, () => {
    if (JSON.stringify(values()) !== shown) holdTaps();
    shown = JSON.stringify(values());
  });
}

on({
  pay: ({ payer, payee, amount }) => enter({ kind: "pay", payer, payee, amount: Number(amount) }),
  unpay: ({ key }) => enter({ kind: "unpay", target: key }),
  "show-transfer": showTransfer,
  "settle-up": settleUp,
});
