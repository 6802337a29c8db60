// The element of core/picture.html: draws its pictures, and offers to send and to save them.
import { draw } from "./draw.js";

/** @param {string} address A `data:` address. @param {string} name */
function fileOf(address, name) {
  const bytes = Uint8Array.from(atob(address.split(",")[1]), (letter) => letter.charCodeAt(0));
  return new File([bytes], name, { type: "image/png" });
}

class ChatPicture extends HTMLElement {
  async connectedCallback() {
    try {
      const picture = JSON.parse(this.dataset.picture ?? "");
      this.offer(picture.title, await draw(picture));
    } catch {
      this.find("[data-not-drawn]").hidden = false;
    }
  }

  /** @param {string} title @param {string[]} addresses */
  offer(title, addresses) {
    const { content } = /** @type {HTMLTemplateElement} */ (this.find("template"));
    const files = addresses.map((address, index) => {
      const number = addresses.length > 1 ? ` ${index + 1}/${addresses.length}` : "";
      const name = `${(title + number).replace(/[\\/:*?"<>|]/g, "-")}.png`;
      const figure = document.importNode(content, true);
      // A phone's "save image" works on an <img>, and needs neither https nor a download.
      Object.assign(this.find("img", figure), { src: address, alt: title + number });
      const id = index ? `save-picture-${index + 1}` : "save-picture";
      Object.assign(this.find("a", figure), { href: address, download: name, id }).append(number);
      this.find(".pictures").append(figure);
      return fileOf(address, name);
    });

    // Only under https. The files are ready, since the share sheet opens only straight after a tap.
    const post = { files, text: this.find("textarea").textContent ?? "" };
    const send = this.find("#send-picture");
    send.hidden = !navigator.canShare?.(post);
    send.onclick = () => this.send(post);
    this.find("#save-picture").classList.toggle("primary", send.hidden);
  }

  /** @param {ShareData} post */
  send(post) {
    const failure = this.find("[data-not-sent]");
    failure.hidden = true;
    navigator.share(post).catch(({ name }) => {
      // These mean that it was cancelled, or is open already.
      failure.hidden = name === "AbortError" || name === "InvalidStateError";
      if (!failure.hidden) failure.scrollIntoView({ block: "center" });
    });
  }

  /** @param {string} selector @param {ParentNode} within */
  find(selector, within = this) {
    return /** @type {HTMLElement} */ (within.querySelector(selector));
  }
}

customElements.define("chat-picture", ChatPicture);
