// Where this device's taps are, in one line. "Saved" means in the ledger, and nothing less.
import { isSafe } from "../device/storage.js";
import { queue } from "../device/store.js";
import { link } from "../device/sync.js";
import { say } from "../drawing/fill.js";

const DAY_MS = 24 * 60 * 60 * 1000;
const SENDING_MS = 2000;
/** Safari clears a site's storage after seven days without a visit. */
const URGENT_DAYS = 4;

function keptHere() {
  if (!matchMedia("(pointer: coarse)").matches) return say("kept-on-device");
  return say(Math.min(screen.width, screen.height) < 600 ? "kept-on-phone" : "kept-on-tablet");
}

/** @returns {{ status: string, mood: string, warning?: string }} */
function standing() {
  const unsent = queue();
  if (!unsent.length) {
    const status = `✓ ${say("saved")}`;
    return {
      status: link.inReach === false ? `${status} · ${say("out-of-reach")}` : status,
      mood: "saved",
    };
  }
  const taps = say("taps-to-send", { count: unsent.length });
  const age = Date.now() - unsent[0].order;
  if (link.inReach && age < SENDING_MS && !link.clashes.size)
    return { status: say("sending"), mood: "kept" };
  if (!isSafe()) return { status: taps, mood: "urgent" };
  const days = Math.floor(age / DAY_MS);
  const status = `${keptHere()} · ${taps}`;
  if (days < 1) return { status, mood: "kept" };
  const waited = `${status} · ${say("for-days", { count: days })}`;
  if (days < URGENT_DAYS) return { status: waited, mood: "overdue" };
  return { status: waited, mood: "urgent", warning: say("send-soon") };
}

/** @param {string} [uid] The session on screen, if it is one. */
export function statusValues(uid) {
  const { status, mood, warning = "" } = standing();
  return {
    status,
    mood,
    clashes: [...link.clashes.keys()]
      .filter((one) => !uid || one === uid)
      .map((one) => ({ uid: one })),
    hasUnsent: queue().length > 0,
    warning: isSafe() ? link.problem || warning : say("no-storage"),
  };
}
