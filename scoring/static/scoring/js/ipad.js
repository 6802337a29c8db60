// An iPad tells the server that it is a Mac. No Mac has a touch screen, so say that too.
if (navigator.userAgent.includes("Macintosh") && navigator.maxTouchPoints > 1) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs https.
  document.cookie = "bitledger-ipad=yes; path=/; max-age=86400; samesite=lax";
}
