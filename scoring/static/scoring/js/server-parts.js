// htmx draws what the server sends. The table needs none of that to be played, so its page fetches
// htmx only with the first such part.

/** @type {Promise<boolean> | undefined} */
let loading;

/** Whether it is there. */
export function loadHtmx() {
  if ("htmx" in window) return Promise.resolve(true);
  loading ??= new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), {
      src: document.body.dataset.htmxUrl,
      onload: () => resolve(true),
      onerror() {
        loading = undefined;
        resolve(false);
      },
    });
    // Any earlier, it would wait for an event that may have passed.
    if (document.readyState === "complete") document.head.append(script);
    else window.addEventListener("load", () => document.head.append(script));
  });
  return loading;
}
