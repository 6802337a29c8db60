// What a scorekeeper does in a sitting: a player's sheet, and an amount that is typed for them.
import { fill, say } from "../../table/drawing/fill.js";
import { money, shortName, signedMoney } from "../../table/drawing/format.js";
import { lookOf } from "../../table/drawing/looks.js";
import { on } from "../../table/screens/actions.js";
import { Column, useKeypad } from "../../table/screens/keypad.js";
import { currentBoard } from "../../table/screens/pads.js";
import { gamePads } from "../../table/screens/terms-form.js";
import { movesOf } from "../../table/session/scoring.js";
import { goOn, openCount, openInSitting, stopCounting } from "./counting.js";
import { cash, cashInWords, move, owedBy, record } from "./moves.js";
import { brief, data, everyoneBuysIn, GAME, inAndOut, sittingNow } from "./screens.js";

/** @type {{ player: string, kind: string, column?: Column }} */
let pad;
/** @type {(banker: string) => Move[]} */
let onceThereIsABanker = () => [];

/** @param {Board} board */
const faceOf = ({ session }) => ({
  ...lookOf(pad.player, session),
  name: shortName(pad.player, 24, session.roster),
});

/** While they have chips, no more than they are in for. @param {Board} board */
function dueNow(board) {
  const [stack, owed] = [sittingNow(board).stacks.get(pad.player), owedBy(board, pad.player)];
  return stack?.hasChips ? Math.max(Math.min(owed, stack.bought), 0) : owed;
}

/** @param {Board} board */
function sheetValues(board) {
  const { session, terms } = board;
  const { stacks, banker, isCounted } = sittingNow(board);
  const stack = stacks.get(pad.player);
  const amount = terms.rules.buy_in && brief(terms.rules.buy_in, session);
  const inFor =
    stack?.hasChips && !stack.out && say("in-for", { amount: brief(stack.bought, session) });
  const buy = amount && !isCounted && say(stack?.hasChips ? "rebuy" : "buy-in", { amount });
  const due = stack && pad.player !== banker ? dueNow(board) : 0;
  return {
    ...faceOf(board),
    about: inFor || (stack ? inAndOut(stack, session) : say("not-in-yet")),
    buy,
    forgotten: amount && isCounted && stack && say("forgotten-rebuy", { amount }),
    everyone: amount && !stacks.size && say("everyone-buys-in", { amount }),
    buyInCash: buy && pad.player !== banker && say("in-cash", { what: buy }),
    hasChips: stack?.hasChips,
    isOut: stack && !stack.hasChips,
    settles:
      due && (cashInWords(cash(pad.player, banker, due), session) || say("settle-with-banker")),
  };
}

/** @param {string} player */
function openSheet(player) {
  pad = { player, kind: "" };
  if (sittingNow(currentBoard()).isTyped) openAmount("net");
  else openInSitting("chips-sheet", sheetValues, player);
}

const typedAmount = () => pad.column?.numbers[0] ?? Number.NaN;

/** What would leave them square, if they cashed out what is typed. @param {Board} board */
function settlingCash(board) {
  const { stacks, banker } = sittingNow(board);
  // The last cash-out may show that the chips are off, which changes what is owed.
  const isLast = [...stacks.values()].filter(({ hasChips }) => hasChips).length < 2;
  return isLast ? [] : cash(pad.player, banker, owedBy(board, pad.player) - typedAmount());
}

/** @param {Board} board */
function amountValues(board) {
  const { session } = board;
  const { kind, column, player } = pad;
  const { stacks, banker } = sittingNow(board);
  const [stack, amount] = [stacks.get(player), typedAmount()];
  const write = (/** @type {number} */ one) =>
    (kind === "net" ? signedMoney : money)(one, session.currency);
  const inCash = kind === "buy_in" && player !== banker && say("record-in-cash");
  const settles = kind === "cash_out" && cashInWords(settlingCash(board), session);
  return {
    ...faceOf(board),
    ...column?.keys,
    asks: say(`asks-${kind}`),
    about:
      stack &&
      (stack.hasChips
        ? say("in-for", { amount: brief(stack.bought, session) })
        : inAndOut(stack, session)),
    figure: column?.shown(0, write) || "–",
    problem: column?.isUnreadable && say("unreadable"),
    isUnfinished: Number.isNaN(amount) || (kind === "buy_in" && !amount),
    withCash: inCash || (settles && say("record-and", { what: settles })),
  };
}

/** It starts empty: no count is ever filled in. @param {string} kind */
function openAmount(kind) {
  const unit = {
    currency: currentBoard().session.currency,
    most: data.most_score,
    isSigned: kind === "net",
  };
  pad = { player: pad.player, kind, column: new Column(1, unit) };
  useKeypad(() => pad.column);
  openInSitting("chips-amount", amountValues, pad.player);
}

/** Asks first, if the sitting has no banker yet. @param {(banker: string) => Move[]} movesFor */
function withBanker(movesFor) {
  const { banker } = sittingNow(currentBoard());
  if (banker) return void (record(movesFor(banker)) && goOn());
  askForBanker(movesFor);
}

/** @param {(banker: string) => Move[]} movesFor */
function askForBanker(movesFor) {
  onceThereIsABanker = movesFor;
  openInSitting("chips-banker", ({ session, open }) => ({
    players: open?.round.seats.map((player) => ({
      ...lookOf(player, session),
      player,
      name: shortName(player, 24, session.roster),
    })),
  }));
}

/** @param {number} amount @param {boolean} isInCash */
function buyIn(amount, isInCash) {
  const bought = move("buy_in", pad.player, amount);
  if (isInCash) withBanker((banker) => [bought, ...cash(pad.player, banker, amount)]);
  else if (record([bought])) goOn();
}

const usualBuyIn = () => currentBoard().terms.rules.buy_in;

gamePads.set(GAME, {
  needsCurrency: true,
  amountIsFor: () => "buy-in",
  amountOf: ({ rules }) => rules.buy_in ?? 0,
  readTerms: (_, { terms }) => ({ ...terms, rules: { buy_in: terms.stake }, stake: 0 }),
  open(board, player) {
    stopCounting();
    if (sittingNow(board).isCounted) openCount();
    else openSheet(player);
  },
  buttons: (board) =>
    fill("chips-buttons", {
      isOver: !board.open,
      hasBegun: board.open && movesOf(board.open.round).length,
      hasNoChips: !(board.open && sittingNow(board).stacks.size),
    }),
  interruptsEnd(board) {
    const isInPlay = Boolean(
      board.open && (sittingNow(board).stacks.size || movesOf(board.open.round).length),
    );
    if (isInPlay) openCount({ thenEnds: true });
    return isInPlay;
  },
});

on({
  "chips-player"({ player, kind }) {
    pad = { player, kind };
    if (kind) openAmount(kind);
    else openSheet(player);
  },
  "chips-buy": ({ inCash }) => buyIn(usualBuyIn(), Boolean(inCash)),
  "chips-everyone": () => record([everyoneBuysIn(currentBoard())]),
  /** Their cash-out moves to after it, so that they are left with no chips. */
  "chips-forgotten"() {
    const { player } = pad;
    const last = sittingNow(currentBoard()).stacks.get(player)?.last ?? 0;
    const moves = [
      move("recount", player, 0),
      move("buy_in", player, usualBuyIn()),
      move("cash_out", player, last),
    ];
    if (record(moves)) goOn();
  },
  "chips-amount": ({ kind }) => openAmount(kind),
  "chips-record"({ inCash }) {
    const { kind, player } = pad;
    if (kind === "buy_in") return buyIn(typedAmount(), Boolean(inCash));
    if (
      record([move(kind, player, typedAmount()), ...(inCash ? settlingCash(currentBoard()) : [])])
    )
      goOn();
  },
  "chips-settle"() {
    const board = currentBoard();
    const { banker } = sittingNow(board);
    if (banker) record(cash(pad.player, banker, dueNow(board)));
    // The amount is shown, on their sheet, before it is recorded.
    else askForBanker(() => []);
    pad.kind = "settle";
  },
  "chips-ask-banker"() {
    pad = { player: "", kind: "" };
    askForBanker(() => []);
  },
  "chips-banker"({ player }) {
    const isTaken = record([{ kind: "banker", players: [player] }, ...onceThereIsABanker(player)]);
    if (isTaken && pad.kind === "settle") openSheet(pad.player);
  },
});
