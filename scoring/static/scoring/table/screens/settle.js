// Settling up on the device. If the server answers at once, its own fuller page takes over.
import { nightOf, paymentsIn, queue } from "../device/store.js";
import { link, syncNow } from "../device/sync.js";
import { say } from "../drawing/fill.js";
import { colourOf, money, nightName, signed, signedMoney, tone } from "../drawing/format.js";
import { nameOf } from "../night/names.js";
import { gameOf, moneyOf, pointsOf } from "../night/scoring.js";
import { settle } from "../night/transfers.js";
import { on } from "./actions.js";
import { enter } from "./entering.js";
import { currentBoard } from "./pads.js";
import { goTo, hashOf, leaveFor, route } from "./routes.js";
import { statusValues } from "./status.js";

/** After this long the table is reading this page, and it stays. */
const PATIENCE_MS = 4000;
/** A touch as soon as this is the second half of a double tap. */
const BOUNCE_MS = 500;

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
  const url = link.inReach && !queue(uid).length && nightOf(uid)?.urls.settle;
  if (url && route().screen === "settle" && !isInUse) leaveFor(url, { replace: true });
}

/**
 * The plan stays as it was while its lines are paid, and changes only if the balances do.
 * @param {[string, number][]} balances @param {Command[]} payments
 */
function linesOf(balances, payments) {
  /** @type {Values[]} */
  const planned = settle(balances);
  const lines = planned.map((line) => {
    const paid = payments.find((one) =>
      ["payer", "payee", "amount"].every((name) => one[name] === line[name]),
    );
    return { ...line, key: paid?.key };
  });
  if (lines.filter(({ key }) => key).length === payments.length)
    return /** @type {Values[]} */ (lines);
  const left = new Map(balances);
  for (const { payer, payee, amount } of payments) {
    left.set(payer, (left.get(payer) ?? 0) + amount).set(payee, (left.get(payee) ?? 0) - amount);
  }
  return [...payments, ...settle([...left])];
}

/** @returns {Drawing} */
export function drawSettle() {
  const { night, tally, terms } = currentBoard();
  const { currency, roster } = night;
  const besides = new Map(night.besides);
  /** @param {string} player */
  const result = (player) =>
    currency ? moneyOf(tally.totals, player) : pointsOf(tally.totals, player, gameOf(terms));
  const everyone = [...new Set([...roster, ...besides.keys()])];
  /** @type {[string, number][]} */
  const balances = everyone.map((player) => [
    player,
    (night.voided ? 0 : result(player)) + (besides.get(player) ?? 0),
  ]);
  /** @type {Values[]} */
  const lines = linesOf(balances, paymentsIn(queue(night.uid)));
  const results = roster.map((player) => ({
    player: nameOf(player),
    value: result(player),
    figure: currency ? signedMoney(result(player), currency) : signed(result(player)),
    tone: tone(result(player)),
    colour: colourOf(night, player),
  }));
  const unpaid = lines.filter(({ key }) => !key).length;
  const whoPays = currency ? "transfers" : "in-points";
  const nobodyPays = night.is_carried ? "carried" : "nothing-owed";
  return {
    title: say("settle-up"),
    template: "settle-screen",
    values: {
      ...statusValues(night.uid),
      name: nightName(night),
      tableHash: hashOf("table", night.uid),
      hasBesides: besides.size > 0 && unpaid > 0,
      heading: say(unpaid ? whoPays : nobodyPays, { count: lines.length }),
      results: results.sort((one, other) => other.value - one.value),
      lines: lines.map(({ payer, payee, amount, key }, place) => ({
        place,
        canPay: currency && !key,
        payer,
        payee,
        payerName: nameOf(payer),
        payeeName: nameOf(payee),
        amount,
        key,
        look: key ? "paid" : "",
        figure: currency
          ? money(amount, currency)
          : say("points", { count: amount, points: amount }),
      })),
    },
  };
}

on({
  pay: ({ payer, payee, amount }) => enter({ kind: "pay", payer, payee, amount: Number(amount) }),
  unpay: ({ key }) => enter({ kind: "unpay", target: key }),
  "settle-up": settleUp,
});
