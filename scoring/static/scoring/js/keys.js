// `aria-keyshortcuts` both tells a screen reader about a shortcut and makes it work.
import { dialog } from "./dialog.js";
import { settings } from "./settings.js";

document.addEventListener("keydown", (event) => {
  if (!settings.shortcuts.isOn || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("select, textarea, input:not([type=checkbox], [type=radio])")) return;
  // Khmer and Chinese layouts put other characters on these keys, so fall back on the position.
  const position = event.shiftKey ? /^Key(.)$/ : /^(?:Key|Digit)(.)$/; // "$" is no 4.
  const typed = /^[a-z0-9]$/i.test(event.key) ? event.key : event.code.match(position)?.[1];
  const scope = dialog.open ? dialog : document.getElementById("page");
  const target = typed && scope.querySelector(`[aria-keyshortcuts="${typed.toUpperCase()}"]`);
  if (!target) return;
  event.preventDefault();
  target.focus();
  target.click();
});
