// The two ways in which a script speaks. Its sentences come translated from the page.

export const words = document.getElementById("words").dataset;

export function announce(sentence) {
  document.getElementById("announcer").textContent = sentence;
}

const notice = document.getElementById("notice");

export function showNotice(heading, sentence = "") {
  notice.querySelector("strong").textContent = heading;
  notice.querySelector("span").textContent = sentence;
  notice.hidden = false;
}

// Given a heading, only a notice with that heading is hidden.
export function hideNotice(heading) {
  if (!heading || notice.querySelector("strong").textContent === heading) notice.hidden = true;
}

notice.querySelector("button").addEventListener("click", () => hideNotice());
