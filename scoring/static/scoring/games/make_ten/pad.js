// What a scorekeeper does in make ten: a player's pad, the buttons by Undo, and the house rules.
import { showNotice } from "../../js/notice.js";
import { read, write } from "../../table/device/storage.js";
import { byId, fill, say } from "../../table/drawing/fill.js";
import { listed, shortName, signed } from "../../table/drawing/format.js";
import { on } from "../../table/screens/actions.js";
import { chairValues } from "../../table/screens/bench.js";
import { enter, enterOnce } from "../../table/screens/entering.js";
import { fetchDialog } from "../../table/screens/links.js";
import { currentBoard, openPad } from "../../table/screens/pads.js";
import { fieldOf, gamePads } from "../../table/screens/terms-form.js";
import { nameOf } from "../../table/session/names.js";
import { handValue, rulesOf } from "./scorer.js";
import { data, GAME, nextValue, payoutOf, presetOf } from "./screens.js";

/** @typedef {import("./scorer.js").Score} Score */

/** Whose pad is open. */
let pad = { player: "", selfDrawn: false, showsRest: false };

/** @param {Board} board */
const isStillIn = ({ open }) => Boolean(open?.score?.stillIn?.includes(pad.player));

/** @param {Terms} terms */
function offersSelfDrawn(terms) {
  const how = { inARow: false, byDealer: false };
  const [claimed, drawn] = [false, true].map((self_drawn) =>
    handValue(data, terms, { red: 1, self_drawn }, how),
  );
  return claimed?.points !== drawn?.points;
}

/** @param {Board} board */
function padValues(board) {
  const open = /** @type {ScoredRound<Score>} */ (board.open);
  const { player, selfDrawn } = pad;
  const { stillIn, winners } = /** @type {Score} */ (open.score);
  const payers = stillIn.filter((other) => other !== player);
  /** @param {Values} win @returns {Values[]} */
  const key = (win) => {
    const value = nextValue(open, player, { ...win, self_drawn: selfDrawn });
    return value ? [{ ...win, ...value, total: signed(value.points * payers.length) }] : [];
  };
  const mayOpen = player === open.round.dealer && !winners.length;
  return {
    ...chairValues(board, player),
    player,
    shortName: shortName(player, 24, board.session.roster),
    round: open.number,
    selfDrawn,
    showsRest: pad.showsRest,
    offersSelfDrawn: offersSelfDrawn(board.terms),
    payers: listed(payers.map((payer) => shortName(payer, 14, board.session.roster))),
    doublings: nextValue(open, player, { red: 1 })?.tags.map((text) => ({ text })),
    keys: data.reds.flatMap((/** @type {number} */ red) => key({ red })),
    openings: mayOpen
      ? data.openings.flatMap((/** @type {string} */ opening) => key({ opening }))
      : [],
  };
}

/** @param {Board} board */
function penaltyValues({ session, open }) {
  const usual = read("usual-penalty") ?? data.usual_penalty;
  const sizes = [...new Set([usual, ...data.penalties])].sort((one, other) => one - other);
  const others = Math.max((open?.score.stillIn?.length ?? 0) - 1, 0);
  return {
    shortName: shortName(pad.player, 24, session.roster),
    most: data.most_penalty,
    sizes: sizes.map((points) => ({
      points,
      total: signed(-points * others),
      look: points === usual ? "primary" : "",
    })),
  };
}

/** @param {Tap} tap */
const enterFromPad = (tap) => enterOnce({ ...tap, player: pad.player });

/** @param {number} points */
function givePenalty(points) {
  write("usual-penalty", points);
  enterFromPad({ kind: "penalty", points });
}

/**
 * The win that Self-drawn would switch: the last thing entered.
 * @param {Board} board @returns {Values | undefined}
 */
function lastWin(board) {
  const tap = board.lastStep?.entry;
  if (!board.open || !tap || !["win", "self_drawn"].includes(tap.kind)) return undefined;
  const win = payoutOf(board, tap)?.win;
  const terms = board.rounds[(tap.round ?? 0) - board.session.first]?.round.terms;
  return win && !win.opening && offersSelfDrawn(terms) ? { ...win, round: tap.round } : undefined;
}

/** @param {HTMLFormElement} form @returns {{ preset: Values, rules: Values }} */
function readRules(form) {
  /** @param {Values} setting */
  const chosen = ({ key, choices }) => {
    const field = fieldOf(form, key);
    return [
      key,
      field.type === "checkbox"
        ? field.checked
        : choices.find((/** @type {unknown} */ one) => `${one}` === field.value),
    ];
  };
  const preset = data.presets.find(
    (/** @type {Values} */ { key }) => key === fieldOf(form, "preset").value,
  );
  return {
    preset,
    rules: { variant: preset.variant, ...Object.fromEntries(data.settings.map(chosen)) },
  };
}

/** Says the ticked variant, and the switches that differ from it. @param {HTMLFormElement} form */
function showChanges(form) {
  const { preset, rules } = readRules(form);
  const changed = data.settings.filter(
    (/** @type {Values} */ { key }) => key in preset.sets && preset.sets[key] !== rules[key],
  );
  const words = changed.map(
    (/** @type {Values} */ { key, choices, words }) => words[choices.indexOf(rules[key])],
  );
  const line = form.querySelector("[name=preset]:checked + span small")?.textContent ?? "";
  const variant = words.length ? say("variant-changed", { variant: preset.name }) : preset.name;
  const play = form.querySelector("[name=play]:checked + span b")?.textContent;
  byId("rules-said").textContent = `${variant} · ${play}`;
  byId("changed-rules").textContent = words.join(" · ") || line;
}

document.addEventListener("input", () => {
  const form = document.getElementById("changed-rules")?.closest("form");
  if (form) showChanges(form);
});

gamePads.set(GAME, {
  open(board, player) {
    pad = { player, selfDrawn: false, showsRest: false };
    if (!isStillIn(board)) return showNotice(say("not-in-round", { player: nameOf(player) }));
    openPad("win-pad", padValues, (changed) => {
      // Under other rules the switch may be gone, and must not stay on unseen.
      pad.selfDrawn &&= isStillIn(changed) && offersSelfDrawn(changed.terms);
      return isStillIn(changed);
    });
  },
  buttons(board) {
    const win = lastWin(board);
    return fill("make-ten-buttons", {
      cannotSwitch: !win,
      isOn: Boolean(win?.self_drawn),
      isOver: !board.open,
    });
  },
  writeTerms(form, terms) {
    const rules = terms ? rulesOf(data, terms) : data.usual_rules;
    const preset = presetOf(rules);
    fieldOf(form, "preset").value = preset?.variant === rules.variant ? preset.key : rules.variant;
    for (const { key } of data.settings) {
      const field = fieldOf(form, key);
      if (field.type === "checkbox") field.checked = rules[key];
      else field.value = rules[key];
    }
    showChanges(form);
  },
  readTerms(form, { terms }) {
    const unusual = Object.entries(readRules(form).rules).filter(
      ([key, value]) => value !== data.usual_rules[key],
    );
    return { ...terms, name: "", rules: Object.fromEntries(unusual) };
  },
  bestHand(form) {
    const terms = { game: GAME, name: "", stake: 0, rules: readRules(form).rules };
    const how = { inARow: true, byDealer: true };
    const hands = [
      { red: 8, self_drawn: true },
      ...data.openings.map((/** @type {string} */ opening) => ({ opening })),
    ];
    return Math.max(...hands.map((hand) => handValue(data, terms, hand, how)?.points ?? 0));
  },
  rulesQuery: (terms) => `${new URLSearchParams(rulesOf(data, terms))}`,
});

on({
  "pad-self-drawn"() {
    pad.selfDrawn = !pad.selfDrawn;
  },
  "pad-rest"() {
    pad.showsRest = true;
  },
  win: ({ red }) => enterFromPad({ kind: "win", red: Number(red), self_drawn: pad.selfDrawn }),
  "opening-win": ({ opening }) => enterFromPad({ kind: "win", opening }),
  penalty: () => openPad("penalty-pad", penaltyValues, isStillIn),
  "give-penalty": ({ points }) => givePenalty(Number(points)),
  "other-penalty": (_, form) => givePenalty(fieldOf(form, "points").valueAsNumber),
  left: () => enterFromPad({ kind: "left" }),
  "ran-out": () => enterOnce({ kind: "ran_out" }),
  "self-drawn"() {
    const win = lastWin(currentBoard());
    if (win)
      enter({ kind: "self_drawn", round: win.round, player: win.player, on: !win.self_drawn });
  },
  "enter-hand": () =>
    fetchDialog("hand", ({ ids }) => ({
      player: new Map(ids).get(pad.player),
      ...(pad.selfDrawn && { self_drawn: "on" }),
    })),
  /** The server has checked these cards, and put their red count in the form. */
  "record-hand"({ submitter: opening }, form) {
    const cards = fieldOf(form, "cards")?.value;
    if (!cards) return;
    const pairs = {
      red: Number(fieldOf(form, "red").value),
      self_drawn: Boolean(fieldOf(form, "self_drawn")?.checked),
    };
    enterFromPad({ kind: "win", cards, ...(opening ? { opening } : pairs) });
  },
});
