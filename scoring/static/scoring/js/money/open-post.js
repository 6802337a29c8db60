// An open Send to the chat sheet follows the ledger, and says so when its picture has changed.
import { dialog, holdTaps } from "../dialog.js";
import { request } from "../request.js";

const RETRY_MS = 1500;
let asked = 0;

/** Without the footer, which is only the time. @param {Element} post */
const contentOf = (post) =>
  JSON.stringify({ ...JSON.parse(post.getAttribute("data-picture") ?? ""), footer: "" });

async function follow() {
  const note = dialog.querySelector("[data-post-url]");
  const shown = dialog.querySelector("#post");
  if (!note || !shown) return;
  const turn = ++asked;
  const query = dialog.querySelector("[name=no_money]:checked") ? "?no_money=on" : "";
  const answer = await request(`${note.getAttribute("data-post-url")}${query}`);
  if (turn !== asked) return;
  const page = new DOMParser().parseFromString(answer?.text ?? "", "text/html");
  const current = page.getElementById("post");
  // "Leave out the money" may have been tapped meanwhile, and its picture may be from before.
  if (!current || !shown.isConnected || dialog.querySelector(".htmx-request")) {
    setTimeout(follow, RETRY_MS);
  } else if (contentOf(current) !== contentOf(shown)) {
    shown.replaceWith(current);
    note.removeAttribute("hidden");
    holdTaps();
  }
}

document.addEventListener("bitledger:changed", follow);
