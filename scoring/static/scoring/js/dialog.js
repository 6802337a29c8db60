// One dialog, outside the live region, so that a refresh never closes it or changes its version.
// `data-dialog="id"` fills it from a <template>, with no request; `hx-target="#dialog"` from a view.

export const dialog = document.getElementById("dialog");
let openerId = "";

export function showDialog() {
  const heading = dialog.querySelector("h2");
  if (heading) {
    heading.id = "dialog-title";
    heading.tabIndex = -1;
  }
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector("[aria-invalid=true], [autofocus]") ?? heading)?.focus();
}

export function focusById(id) {
  const element = id && document.getElementById(id);
  const target = element && !element.disabled ? element : document.querySelector("main");
  target.focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-dialog], [hx-target='#dialog']");
  if (opener && !dialog.open) openerId = opener.id;
  if (opener?.dataset.dialog) {
    dialog.replaceChildren(document.getElementById(opener.dataset.dialog).content.cloneNode(true));
    htmx.process(dialog);
    showDialog();
  }
  // A tap outside closes it, unless that would throw away something typed or picked.
  const outside = event.target === dialog && !dialog.querySelector("input[type=text], [data-keep]");
  if (outside || event.target.closest("[data-close]")) dialog.close();
});

dialog.addEventListener("htmx:afterSwap", (event) => {
  if (event.target === dialog) showDialog();
});

dialog.addEventListener("close", () => {
  if (dialog.open) return; // Opened again before this event was delivered.
  dialog.replaceChildren();
  // The browser gives focus back to the opener, unless a refresh has replaced it.
  if (document.activeElement === document.body) focusById(openerId);
});
