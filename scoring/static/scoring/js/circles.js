// The circles that this browser is in. The list is kept on the device, so it opens with no server.
import { inStorage } from "./storage.js";

const KEY = "bitledger:circles";
const { homeUrl = "/", storage: ledgerId = "" } = document.body.dataset;

/** Each circle's name, by its path. @returns {Record<string, string>} */
const known = () => inStorage((storage) => JSON.parse(storage.getItem(KEY) ?? "{}")) ?? {};

/** Such taps are sent only while that circle is open. @param {string} path */
function hasUnsentTaps(path) {
  const id = ledgerId.replace(/\/.*/, "") + path.slice(0, -1);
  const isTap = (/** @type {string} */ key) =>
    key.startsWith(`${id}:table:command:`) || key.startsWith(`${id}:tap:`);
  return (inStorage(Object.keys) ?? []).some(isTap);
}

/** The server's word on a circle: this one's `data-name`, or the path of one that is `data-gone`. */
class KnownCircle extends HTMLElement {
  connectedCallback() {
    const { name, gone = "" } = this.dataset;
    const circles = known();
    if (name) circles[homeUrl] = name;
    delete circles[gone];
    inStorage((storage) => storage.setItem(KEY, JSON.stringify(circles)));
    for (const title of name ? document.querySelectorAll("circle-name") : []) {
      title.textContent = name ?? "";
    }
  }
}

class CircleName extends HTMLElement {
  connectedCallback() {
    this.textContent = known()[homeUrl] ?? this.textContent;
  }
}

/** A copy of its template for each circle; with `data-only-unsent`, for the others that have taps. */
class CircleList extends HTMLElement {
  connectedCallback() {
    const row = this.querySelector("template")?.content.querySelector("a");
    if (!row || !this.hidden) return;
    for (const [path, name] of Object.entries(known())) {
      const [isHere, hasTaps] = [path === homeUrl, hasUnsentTaps(path)];
      if ("onlyUnsent" in this.dataset && (isHere || !hasTaps)) continue;
      const link = this.appendChild(document.importNode(row, true));
      link.href = path;
      // The table holds back links that need the server. Another circle opens from the cache.
      if (!isHere) link.addEventListener("click", (event) => event.stopPropagation());
      link.querySelector("b")?.append(name);
      if (!hasTaps) link.querySelector("[data-unsent]")?.remove();
      if (isHere && this.closest("dialog")) link.setAttribute("aria-current", "true");
      this.hidden = false;
    }
  }
}

/** Hands a field's text to the phone's share sheet. Plain http has none, so it stays hidden. */
class ShareButton extends HTMLElement {
  connectedCallback() {
    this.hidden = !navigator.share;
    this.onclick = () => {
      const link = document.getElementById(this.dataset.field ?? "")?.textContent;
      navigator.share({ text: `${this.dataset.title}\n${link}` }).catch(() => {}); // Cancelled.
    };
  }
}

customElements.define("known-circle", KnownCircle);
customElements.define("circle-name", CircleName);
customElements.define("circle-list", CircleList);
customElements.define("share-button", ShareButton);
