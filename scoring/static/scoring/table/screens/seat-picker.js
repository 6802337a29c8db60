// Choosing who sits where, at set-up and in the Seats dialog.
import { changed } from "../device/storage.js";
import { catalogue, randomHex, sessions } from "../device/store.js";
import { refreshCatalogue } from "../device/sync.js";
import { byId, fill, say } from "../drawing/fill.js";
import { sessionName } from "../drawing/format.js";
import { lookOf } from "../drawing/looks.js";
import { directory, keyOf, lookalikes, nameOf, tidy } from "../session/names.js";
import { on } from "./actions.js";

const KNOWN_SHOWN = 12;

/**
 * @typedef {object} Picker
 * @property {string[]} players In order. Those past `most()` wait on the bench.
 * @property {string | null} dealer
 * @property {() => number} most
 * @property {() => boolean} hasDealer
 * @property {string[]} present Offered before other known players.
 * @property {() => OtherTable[]} others The rest of its gathering.
 * @property {(players: string[], player: string) => string[]} add
 */

/** @type {Picker} */
let picker;
let problem = "";

const nameField = () => /** @type {HTMLInputElement | null} */ (byId("id_new_name"));

/** @param {string} player */
const withName = (player) => ({ player, name: nameOf(player) });

/** By the key of their name. Of two with one name, the first stays. @param {string[]} players */
function byName(players) {
  /** @type {Map<string, string>} */
  const named = new Map();
  for (const player of players) {
    const key = keyOf(nameOf(player));
    if (!named.has(key)) named.set(key, player);
  }
  return named;
}

/** Such as "At Porch". @param {string} player @param {OtherTable[]} tables */
export function sitsAt(player, tables) {
  const table = tables.find(({ seats }) => seats.includes(player));
  return table ? say("at-table", { table: sessionName(table) }) : "";
}

const present = () => [
  ...new Set([picker.present, ...picker.others().map(({ roster }) => roster)].flat()),
];

const offered = () => byName([...present(), ...knownPlayers()]);

/** The latest to play come first. */
function knownPlayers() {
  const unsent = sessions().flatMap(({ roster, ids }) => roster.slice(ids.length));
  return [...unsent, ...catalogue().players.map(([player]) => player)];
}

/** @param {Picker} next */
export function usePicker(next) {
  picker = next;
  refreshCatalogue();
  problem = "";
}

/** @param {string} noDealer What happens if nobody is ticked. */
export function drawPicker(noDealer, { showsSeats = false } = {}) {
  const { players, dealer } = picker;
  const [known, most, hasDealer] = [[...offered().values()], picker.most(), picker.hasDealer()];
  const offeredFirst = known.slice(0, Math.max(KNOWN_SHOWN, present().length));
  const others = picker.others();
  const company = { roster: [...new Set([...offeredFirst, ...players])] };
  const isByRules = !players.slice(0, most).includes(dealer ?? "");
  const dealing = isByRules ? noDealer : say("deals", { player: nameOf(dealer ?? "") });
  return fill("seat-picker", {
    known: company.roster.map((player) => ({
      ...withName(player),
      ...lookOf(player, company),
      at: sitsAt(player, others),
      isIn: players.includes(player),
      number: players.indexOf(player) + 1,
    })),
    showsSeats,
    dealing: hasDealer ? dealing : "",
    similar: lookalikes(nameField()?.value ?? "", known.map(nameOf)).map((name) => ({ name })),
    players: players.map((player, place) => ({
      ...withName(player),
      mayDeal: hasDealer && place < most,
      waits: place >= most,
      deals: player === dealer,
    })),
    choosesDealer: hasDealer && players.length > 0,
    isByRules,
    noDealer,
    nameProblem: problem,
  });
}

/** The ledger takes them for its own player of that name, if it has one. @param {string} name */
function newcomer(name) {
  const uid = randomHex(16);
  directory.set(uid, name);
  return uid;
}

/** Adds whoever is in the field: a name that was typed, but not added, was still meant. */
function addTyped(instead = "") {
  const field = nameField();
  const typed = instead || tidy(field?.value ?? "");
  if (!field || !keyOf(typed)) return;
  const player =
    byName([...picker.players, ...offered().values()]).get(keyOf(typed)) ?? newcomer(typed);
  problem = picker.players.includes(player) ? say("seated-already") : "";
  if (problem) return;
  picker.players = picker.add(picker.players, player);
  field.value = "";
}

export function pickedSeats() {
  addTyped();
  problem = "";
  const seats = picker.players.slice(0, picker.most());
  const dealer = picker.hasDealer() && seats.includes(picker.dealer ?? "") ? picker.dealer : null;
  return { seats, bench: picker.players.slice(picker.most()), dealer };
}

on({
  "toggle-player"({ player }) {
    const others = picker.players.filter((other) => other !== player);
    picker.players = others.length < picker.players.length ? others : picker.add(others, player);
    problem = "";
  },
  "add-player"({ name }) {
    addTyped(name);
    nameField()?.focus();
  },
  /** From the top, a player goes round to the bottom. */
  "move-up"({ player }) {
    const place = picker.players.indexOf(player);
    picker.players.splice(place, 1);
    picker.players.splice(place ? place - 1 : picker.players.length, 0, player);
  },
  "name-dealer"({ player }) {
    picker.dealer = player ?? null;
  },
});

document.addEventListener("input", ({ target }) => target === nameField() && changed());

document.addEventListener("keydown", (event) => {
  // Enter also confirms what a Chinese or Khmer keyboard is composing. Safari says so by 229 alone.
  const isComposing = event.isComposing || event.keyCode === 229;
  if (event.target !== nameField() || event.key !== "Enter") return;
  if (isComposing) return;
  event.preventDefault();
  addTyped();
  changed();
});
