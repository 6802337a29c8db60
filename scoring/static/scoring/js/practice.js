// A move replaces the page. Read out what happened, and keep the keyboard's place.
import { announce } from "./notice.js";

document.addEventListener("htmx:afterSettle", ({ target }) => {
  const prompt = target.id === "page" && document.getElementById("prompt");
  if (!prompt) return;
  prompt.focus({ preventScroll: true });
  announce(Array.from(document.querySelectorAll(".news"), (line) => line.textContent).join(" "));
});
