// The way out for taps that cannot be sent: as a file, or as text to copy. It also runs on the
// pairing page, so it reads the storage itself, and needs nothing of the table.
import { dialog, showDialog } from "../../js/dialog.js";
import { inStorage } from "../../js/storage.js";
import { LEDGER, readAll } from "../device/storage.js";
import { byId, fill } from "../drawing/fill.js";

/** A ledger's id ends with its circle's path, if it has one. @param {string} id */
const pathOf = (id) => id.replace(/^[^/]*/, "");

/** Those for another ledger that has had this address. @returns {Command[]} */
export function strayTaps() {
  const isStray = (/** @type {string} */ key) => {
    const [ledger, command] = key.split(":table:command:");
    return Boolean(command) && ledger !== LEDGER && pathOf(ledger) === pathOf(LEDGER);
  };
  return (
    inStorage((storage) =>
      Object.keys(storage)
        .filter(isStray)
        .map((key) => JSON.parse(storage[key])),
    ) ?? []
  );
}

/** @param {Command[]} commands */
function handOver(commands) {
  const inOrder = commands.sort((one, other) => one.order - other.order);
  const text = JSON.stringify({ format: "bitledger-taps/1", commands: inOrder });
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  dialog.replaceChildren(fill("hand-over", { href, count: commands.length }));
  /** @type {HTMLTextAreaElement} */ (byId("taps-text")).value = text;
  showDialog();
}

document.addEventListener("click", ({ target }) => {
  const whose =
    target instanceof Element && target.closest("[data-hand-over]")?.getAttribute("data-hand-over");
  if (whose) handOver(whose === "strays" ? strayTaps() : readAll("command"));
});

const notice = document.getElementById("unsent-taps");
const isForThisLedger = readAll("command").length > 0;
const count = notice ? (isForThisLedger ? readAll("command") : strayTaps()).length : 0;
if (notice && count) {
  notice.append(
    fill("unsent-taps-text", { count, isForThisLedger, whose: isForThisLedger ? "own" : "strays" }),
  );
  notice.hidden = false;
}
