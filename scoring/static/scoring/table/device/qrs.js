// The players' payment QRs. Replies list their stamps, and the device fetches those that it lacks.
import { request } from "../../js/request.js";
import { changed, read, readAll, remove, write, writeIfRoom } from "./storage.js";

/**
 * Its `image` is blank where only the server has the picture.
 * @typedef {{ stamp: string, player: string, currency: string, image: string, news?: string,
 *   account: { name: string, currency: string } }} HeldQr
 */

/** Each is fetched once, or a full storage would be filled again and again. @type {Set<string>} */
const asked = new Set();
let isFetching = false;

/** @returns {string[]} */
const listed = () => read("qr-stamps") ?? [];

/** @param {string} player @param {string} currency @returns {HeldQr | undefined} */
export const qrOf = (player, currency) =>
  readAll("qr").find(
    (qr) => qr.player === player && qr.currency === currency && listed().includes(qr.stamp),
  );

/** @param {string[]} stamps */
export function keepOnlyQrs(stamps) {
  for (const stamp of [...readAll("qr").map((qr) => qr.stamp), ...asked]) {
    if (stamps.includes(stamp)) continue;
    remove(`qr:${stamp}`);
    asked.delete(stamp);
  }
  if (String(stamps) !== String(listed())) write("qr-stamps", stamps);
}

/** One at a time, so that a tap never waits behind many. */
export async function fetchQrs() {
  const stamp = listed().find((one) => !read(`qr:${one}`) && !asked.has(one));
  if (!stamp || isFetching) return;
  isFetching = true;
  const answer = await request(`${document.body.dataset.syncUrl}?qr=${stamp}`);
  isFetching = false;
  if (answer?.headers.get("Bitledger-Outcome") !== "saved") return;
  asked.add(stamp);
  const { qr } = JSON.parse(answer.text);
  if (qr && listed().includes(stamp)) writeIfRoom(`qr:${stamp}`, { ...qr, stamp });
  changed();
  fetchQrs();
}
