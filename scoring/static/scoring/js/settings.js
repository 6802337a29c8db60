// What each device chooses for itself. A checkbox with `data-setting` shows and changes one.
import { inStorage } from "./storage.js";

/** Storage holds something under `key` only while the setting is not as usual. */
const setting = (/** @type {string} */ key, /** @type {boolean} */ usual) => ({
  key,
  usual,
  isOn: usual !== Boolean(inStorage((storage) => storage.getItem(key))),
});

/** @type {Record<string, ReturnType<typeof setting>>} */
export const settings = {
  largeText: setting("bitledger:large-text", false),
  shortcuts: setting("bitledger:no-shortcuts", true),
};

const applyTextSize = () =>
  document.documentElement.classList.toggle("large-text", settings.largeText.isOn);

class DeviceSettings extends HTMLElement {
  connectedCallback() {
    for (const box of this.querySelectorAll("input")) {
      const chosen = settings[box.dataset.setting ?? ""];
      box.checked = chosen.isOn;
      box.onchange = () => {
        chosen.isOn = box.checked;
        inStorage((storage) =>
          storage.setItem(chosen.key, box.checked === chosen.usual ? "" : "1"),
        );
        applyTextSize();
      };
    }
  }
}

applyTextSize();
customElements.define("device-settings", DeviceSettings);
