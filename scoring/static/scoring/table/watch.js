// A watcher's page: the same table, from snapshots alone.
import { request } from "../js/request.js";
import { boardValues, showRecent } from "./drawing/board.js";
import { byId } from "./drawing/fill.js";
import { showDrawing } from "./drawing/page.js";
import { boardOf } from "./session/scoring.js";

const POLL_MS = 800;
const { newsUrl = "", edition } = document.body.dataset;

let etag = "";
let isAsking = false;

/** Whether it was news of the ledger, and not some other server's page. @param {string} html */
function show(html) {
  const news = new DOMParser().parseFromString(html, "text/html").getElementById("news");
  if (!news) return false;
  if (news.dataset.edition !== edition) location.reload();
  const [snapshot, plan] = news.children;
  const board = boardOf(JSON.parse(snapshot.textContent ?? ""));
  const values = boardValues(board);
  etag = news.dataset.etag ?? "";
  showDrawing("", { title: values.name, template: "watch", values });
  showRecent(board);
  htmx.swap(byId("plan"), plan.innerHTML, { swapStyle: "innerHTML", settleDelay: 0 });
  return true;
}

async function poll() {
  if (document.hidden || isAsking) return;
  isAsking = true;
  const answer = await request(newsUrl, {
    headers: { "Bitledger-Seen": etag, "HX-Request": "true" },
  });
  isAsking = false;
  // The link or the phone was revoked: show the page that says so.
  if (answer?.status === 404 || answer?.headers.get("Bitledger-Paired") === "no")
    return location.reload();
  const isCurrent = answer?.status === 200 && (!answer.text || show(answer.text));
  document.body.classList.toggle("offline", !isCurrent);
}

show(byId("first-news").innerHTML);
setInterval(poll, POLL_MS);
document.addEventListener("visibilitychange", poll);
