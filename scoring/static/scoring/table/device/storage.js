// What the device keeps, shared by all its tabs. Each item has a name of its own, so that no tab
// overwrites another's tap. An item that storage refuses lasts as long as the page.
import { inStorage } from "../../js/storage.js";

/** Two ledgers can take turns at one address, and must not get each other's taps. */
export const LEDGER = document.body.dataset.storage ?? "";
const PREFIX = `${LEDGER}:table:`;
/** Some fifty taps, so that the warning comes before the first one is lost. */
const SPARE_ROOM = 30000;

/** @type {Map<string, any>} */
const items = new Map();
/** @type {Set<string>} */
const refused = new Set();
/** @type {(() => void)[]} */
const listeners = [];
let hasRoom = true;

/** @param {() => void} listener */
export const onChange = (listener) => listeners.push(listener);

export function changed() {
  for (const listener of listeners) listener();
}

/** @param {string} name */
export const read = (name) => items.get(name);

/** @param {string} kind The start of their names. */
export const readAll = (kind) =>
  [...items].filter(([name]) => name.startsWith(`${kind}:`)).map(([, value]) => value);

/** @param {string} name @param {string} text */
function store(name, text) {
  const attempt = () => inStorage((storage) => storage.setItem(PREFIX + name, text) ?? true);
  if (attempt()) return true;
  // Payment QRs can be fetched again, so those of every ledger make way.
  const qrs = (inStorage(Object.keys) ?? []).filter((key) => key.includes(":table:qr:"));
  for (const key of qrs) inStorage((storage) => storage.removeItem(key));
  return qrs.length > 0 && Boolean(attempt());
}

/** For a payment QR, whose loss is no cause for a warning. @param {string} name @param {any} value */
export function writeIfRoom(name, value) {
  items.set(name, value);
  store(name, JSON.stringify(value));
  checkRoom();
}

/** @param {string} name @param {any} value */
export function write(name, value) {
  items.set(name, value);
  if (store(name, JSON.stringify(value))) refused.delete(name);
  else refused.add(name);
}

/** @param {string} name */
export function remove(name) {
  items.delete(name);
  refused.delete(name);
  inStorage((storage) => storage.removeItem(PREFIX + name));
}

export const isSafe = () => hasRoom && refused.size === 0;

export function checkRoom() {
  for (const name of [...refused]) write(name, items.get(name));
  hasRoom = store("spare-room", "0".repeat(SPARE_ROOM));
  remove("spare-room");
}

/** @param {string} key */
function load(key) {
  if (!key.startsWith(PREFIX)) return false;
  const name = key.slice(PREFIX.length);
  if (name === "spare-room") return false;
  const value = inStorage((storage) => JSON.parse(storage.getItem(key) ?? "null"));
  if (value === null) items.delete(name);
  else items.set(name, value);
  return true;
}

function loadAll() {
  const known = [...items.keys()].filter((name) => !refused.has(name)).map((name) => PREFIX + name);
  for (const key of new Set([...known, ...(inStorage(Object.keys) ?? [])])) load(key);
}

loadAll();
checkRoom();
window.addEventListener("storage", ({ key }) => key && load(key) && changed());
// A page in the back-forward cache hears nothing of other tabs.
window.addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  loadAll();
  changed();
});
