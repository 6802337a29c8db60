// A session's taps cannot land by themselves. The table sees both versions side by side, and chooses.
import { dialog, holdTaps } from "../../js/dialog.js";
import { changed } from "../device/storage.js";
import { catalogue, sessionOf } from "../device/store.js";
import { decide, decisions, link, tryAgain } from "../device/sync.js";
import { byId, say } from "../drawing/fill.js";
import { sessionName } from "../drawing/format.js";
import { same } from "../session/edits.js";
import { nameOf, tidy } from "../session/names.js";
import { isShowing, on, openDialog, showRefusal } from "./actions.js";

const CHOICES = ["ledger", "mine", "both"];
const PLAYERS_OFFERED = 8;

/** The clash on screen. @type {Clash} */
let shown;
let hasChanged = false;
/** By question. One that is asked again in the same words keeps its answer. @type {Map<string, string>} */
const given = new Map();
/** Each session's clash opens by itself only once. */
const announced = new Set();

/** @param {Question} question */
const answerTo = ({ id, usual }) => given.get(id) ?? usual ?? "";
const answers = () => Object.fromEntries(shown.questions.map((one) => [one.id, answerTo(one)]));
const unanswered = () => shown.questions.filter((question) => !answerTo(question));

/** @param {boolean} is_preview */
function send(is_preview) {
  const { night, head, through } = shown;
  decide({ night, head, through, answers: answers(), is_preview });
}

/** Whether the totals on screen are those of these answers. */
function isPreviewed() {
  const { decision, head, through, totals } = shown;
  const isCurrent = decision?.head === head && decision.through === through;
  return !totals.length || (isCurrent && same(decision.answers, answers()));
}

/**
 * What the other side lacks stands out. A round's last two lines are its seats and its terms.
 * @param {Question} question @param {string[]} lines @param {string[]} others
 */
const linesOf = ({ kind }, lines, others) =>
  lines.map((text, place) => {
    const isDetail = kind === "next" || (kind === "round" && place >= lines.length - 2);
    const differs = others.length ? !others.includes(text) : !isDetail;
    return { text, look: `${differs ? "differs" : "muted"} ${isDetail ? "detail" : ""}` };
  });

/** Those who are known, and were not at this table. */
function otherPlayers() {
  const present = sessionOf(shown.night)?.roster.map(nameOf) ?? [];
  const names = catalogue().players.map(([player]) => nameOf(player));
  return names.filter((name) => !present.includes(name)).slice(0, PLAYERS_OFFERED);
}

/** @param {Question} question */
function questionValues(question) {
  const { kind, ledger, mine, options } = question;
  const answer = answerTo(question);
  const [keepsLedger, keepsMine] = [answer !== "mine", answer !== "ledger"];
  return {
    ...question,
    isChair: kind === "chair",
    isCompared: kind !== "chair" && kind !== "refused",
    isRefused: kind === "refused",
    ledger: linesOf(question, ledger, mine),
    mine: linesOf(question, mine, ledger),
    ledgerLook: answer && ledger.length ? (keepsLedger ? "kept" : "dropped") : "",
    mineLook: answer && mine.length ? (keepsMine ? "kept" : "dropped") : "",
    options: options.map(([choice, label]) => ({ choice, label, isChosen: choice === answer })),
    others: kind === "chair" ? otherPlayers().map((name) => ({ name })) : [],
    typed: answer,
  };
}

function values() {
  const { questions, totals } = shown;
  const session = sessionOf(shown.night);
  const left = unanswered().length;
  const isSaving = decisions.get(shown.night)?.is_preview === false;
  const hasResult = !left && isPreviewed();
  /** @param {string} choice */
  const isForAll = (choice) => questions.every((one) => one.for_all[choice] === answerTo(one));
  const canLeaveOut = questions.some(({ kind }) => kind !== "chair");
  const chosenForAll = CHOICES.find(isForAll);
  return {
    name: session ? sessionName(session) : say("new-table"),
    overall: shown.note,
    problem: shown.problem,
    hasChanged,
    isOutOfReach: link.inReach === false,
    questions: questions.map(questionValues),
    hasMany: questions.length > 1 && questions.some(({ kind }) => kind === "round"),
    ...Object.fromEntries(CHOICES.map((choice) => [`all_${choice}`, choice === chosenForAll])),
    totals: totals.map((row) => ({ ...row, result: (hasResult && row.result) || "–" })),
    left: left > 0 && questions.length > 1 && say("left-to-answer", { count: left }),
    canLeaveOut,
    isStuck:
      (canLeaveOut && Boolean(shown.problem)) || questions.some(({ kind }) => kind === "refused"),
    cannotSave: !hasResult || isSaving,
  };
}

function follow() {
  const [was, now] = [shown, link.clashes.get(shown.night)];
  if (!now) {
    given.clear();
    return dialog.close();
  }
  shown = now;
  /** @param {Clash} clash */
  const content = ({ questions, totals }) => [
    questions.map(({ id }) => id),
    totals.map(({ ledger, mine }) => [ledger, mine]),
  ];
  const wasSaving = now !== was && now.decision?.is_preview === false;
  if (wasSaving && now.problem) showRefusal();
  else if (wasSaving || !same(content(now), content(was))) {
    hasChanged = !now.is_next;
    holdTaps();
    dialog.scrollTo(0, 0);
  }
  if (!unanswered().length && !isPreviewed() && !decisions.has(now.night)) send(true);
}

/** @param {string} uid */
function openClash(uid) {
  const clash = link.clashes.get(uid);
  if (!clash) return;
  [shown, hasChanged] = [clash, false];
  announced.add(uid);
  openDialog("clash", values, follow);
}

export function followClashes() {
  for (const uid of announced) if (!link.clashes.has(uid)) announced.delete(uid);
  const uid = [...link.clashes.keys()].find((one) => !announced.has(one));
  if (!uid || dialog.open) return;
  openClash(uid);
  holdTaps(); // It has opened under a finger that was aimed at the table.
}

document.addEventListener("input", ({ target }) => {
  if (!(isShowing("clash") && target instanceof HTMLInputElement)) return;
  given.set(target.dataset.question ?? "", tidy(target.value));
  changed();
});

on({
  clash({ uid }) {
    openClash(uid);
    tryAgain(uid);
  },
  answer: ({ question, choice }) => given.set(question, choice),
  "answer-all"({ choice }) {
    for (const { id, for_all } of shown.questions) given.set(id, for_all[choice] ?? "");
  },
  "seat-other"({ question, name }) {
    given.set(question, name);
    /** @type {HTMLInputElement} */ (byId(`chair-${question}`)).value = name;
  },
  "try-again": () => tryAgain(shown.night),
  decide: () => send(false),
});
