// The sheet that sends a session to the chat. Its picture is drawn again only if the session changes.
import { holdTaps } from "../../js/dialog.js";
import "../../js/picture/element.js";
import { ledgerTime } from "../device/store.js";
import { byId, fill, say } from "../drawing/fill.js";
import { dayAndClock } from "../drawing/format.js";
import { on, openDialog } from "./actions.js";
import { currentBoard } from "./pads.js";
import { postOf } from "./post.js";

let withMoney = true;

/** @param {ReturnType<typeof postOf>} post */
function valuesOf({ picture, text }) {
  const footer = say("as-of", { time: dayAndClock(new Date(ledgerTime()).toISOString()) });
  const hasMoney = Boolean(currentBoard().session.currency);
  return { picture: JSON.stringify({ ...picture, footer }), text, hasMoney };
}

function openSheet() {
  withMoney = true;
  let shown = { withMoney: true, post: postOf(currentBoard(), true) };
  function follow() {
    const post = postOf(currentBoard(), withMoney);
    if (JSON.stringify(post) === JSON.stringify(shown.post)) return;
    if (withMoney === shown.withMoney) holdTaps();
    shown = { withMoney, post };
    byId("post").replaceWith(fill("send-sheet", valuesOf(post)).getElementById("post") ?? "");
  }
  openDialog("send-sheet", () => ({ ...valuesOf(shown.post), leavesOut: !withMoney }), follow);
}

on({
  "send-to-chat": openSheet,
  "leave-out-money": (_, box) => {
    withMoney = !box.checked;
  },
});
