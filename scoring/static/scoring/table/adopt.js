// Handed-over taps whose session has moved on join this device's queue, where Home asks about them.
import { write } from "./device/storage.js";
import { pageData } from "./drawing/fill.js";

document.getElementById("adopt-taps")?.addEventListener("click", () => {
  /** @type {Command[]} */
  const commands = pageData("undecided-taps");
  for (const [place, command] of commands.entries()) {
    write(`command:${command.key}`, { ...command, order: Date.now() - commands.length + place });
  }
});
