// A reminder goes straight to the phone's share sheet. Where there is none, its dialog opens.
document.addEventListener(
  "click",
  (event) => {
    const button = event.target instanceof Element && event.target.closest("[data-reminder]");
    if (!button || !navigator.share) return;
    event.stopPropagation();
    navigator.share({ text: button.getAttribute("data-reminder") ?? "" }).catch(() => {}); // Cancelled.
  },
  true,
);
