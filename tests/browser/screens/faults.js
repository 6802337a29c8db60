// What axe does not look for: names that read alike, clipped figures and covered controls.
// Playwright calls this with every player's name.
(names) => {
  const root = document.querySelector("dialog[open]") ?? document.body;
  const ELLIPSIS = "…";
  const FIGURE = /(?<![\w.,#/:-])[+−-]?[$¥]?\d+(?:[.,:]\d+)*(?:\u00a0៛|\$)?(?!\w)/g;
  const CONTROLS = "a[href], button, input, select, textarea, summary";
  const KEYS = "dialog :is(.key, [data-key])";
  const faults = new Set();

  const ancestors = (element) =>
    element === root ? [root] : [element, ...ancestors(element.parentElement)];
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true }) && !element.closest(".unseen");
  const nameOf = (element) =>
    element.id ? `#${element.id}` : [element.localName, ...element.classList].join(".");

  function rectsOf(node, start, end) {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()].filter((rect) => rect.width > 0);
  }

  /** A font's box is taller than its ink, so only its middle has to be inside. */
  const isInside = (rect, box) =>
    rect.left >= box.left - 1 &&
    rect.right <= box.right + 1 &&
    rect.top + rect.height / 4 >= box.top &&
    rect.bottom - rect.height / 4 <= box.bottom;
  const touches = (rect, box) =>
    rect.right > box.left && rect.left < box.right && rect.bottom > box.top && rect.top < box.bottom;

  /** The ancestors up to one that scrolls, beyond which anything can be brought into view. */
  function frames(element) {
    const found = [];
    for (const one of ancestors(element)) {
      const style = getComputedStyle(one);
      if (one === document.body || /auto|scroll/.test(style.overflow)) break;
      if (style.display !== "inline" && style.display !== "contents") found.push([one, style]);
    }
    return found;
  }

  /** The boxes that hide whatever of the element's text lies outside them. */
  const windowsOn = (element) =>
    frames(element)
      .filter(([, style]) => style.overflow !== "visible")
      .map(([one, style]) => {
        const box = one.getBoundingClientRect().toJSON();
        const hasEllipsis = style.textOverflow === "ellipsis" && one.scrollWidth > one.clientWidth;
        if (hasEllipsis) box.right -= parseFloat(style.paddingRight) + parseFloat(style.fontSize);
        return box;
      });

  /** The card, key or cell that a figure belongs in. */
  function cardOf(element) {
    for (const [one, style] of frames(element)) {
      const box = one.getBoundingClientRect();
      if (style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.backgroundImage !== "none") return box;
      // A bare cell has no upper or lower edge to cross.
      if (one.matches("td, .item")) return { ...box.toJSON(), top: -Infinity, bottom: Infinity };
    }
  }

  /** With an ellipsis for whatever is hidden. */
  function textAsSeen(node, windows) {
    const isSeen = (start, end) =>
      rectsOf(node, start, end).every((rect) => windows.every((box) => isInside(rect, box)));
    if (!windows.length || isSeen(0, node.length)) return node.data;
    let end = 0;
    while (end < node.length && isSeen(end, end + 1)) end += 1;
    return node.data.slice(0, end) + ELLIPSIS;
  }

  const ruler = document.createElement("canvas").getContext("2d");

  /** What a closed list or a text box would show of a text. */
  function textInField(field, text) {
    const style = getComputedStyle(field);
    const arrow = field.matches("select") && style.appearance !== "none" ? 20 : 0;
    const padding = parseFloat(style.paddingLeft) + parseFloat(style.paddingRight);
    ruler.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const fits = (part) => ruler.measureText(part).width <= field.clientWidth - padding - arrow + 2;
    if (fits(text)) return text;
    while (text && !fits(text + ELLIPSIS)) text = text.slice(0, -1);
    return text + ELLIPSIS;
  }

  function longest(text, matches) {
    let length = text.length;
    while (length && !matches(text.slice(0, length))) length -= 1;
    return length;
  }

  /** At each ellipsis, one name must fit what stands on its two sides better than any other. */
  function checkNames(seen, element) {
    const pieces = seen.split(ELLIPSIS).map((piece) => piece.trim());
    for (const [place, before] of pieces.slice(0, -1).entries()) {
      const fits = names.map((name) => {
        const head = longest(name, (start) => before.endsWith(start.trim()));
        const rest = name.slice(head);
        const tail = longest(pieces[place + 1], (start) => rest.includes(start));
        return head || !before ? head + tail : 0;
      });
      const best = Math.max(...fits);
      const alike = names.filter((_, index) => fits[index] === best);
      // One letter in common may be chance, unless it is all that is left.
      const isName = best > 1 || (best === 1 && before.length === 1);
      if (isName && alike.length > 1) {
        faults.add(`names read alike in ${nameOf(element)}: ${alike.join(" and ")}`);
      }
    }
  }

  function checkFigures(node, windows) {
    const element = node.parentElement;
    for (const { 0: figure, index } of node.data.matchAll(FIGURE)) {
      const rects = rectsOf(node, index, index + figure.length);
      const isHidden = windows.some((box) => !rects.some((rect) => touches(rect, box)));
      if (!rects.length || isHidden) continue;
      const boxes = [...windows, cardOf(element)].filter(Boolean);
      if (rects.some((rect) => rect.top > rects[0].top + rects[0].height / 2)) {
        faults.add(`${figure} is broken in ${nameOf(element)}`);
      } else if (!rects.every((rect) => boxes.every((box) => isInside(rect, box)))) {
        faults.add(`${figure} is clipped in ${nameOf(element)}`);
      }
    }
  }

  /** What a finger would hit instead, at the control's middle or towards a corner. */
  function coverOf(control) {
    const [box] = control.getClientRects();
    const own = control.closest("label") ?? control;
    // One that is about as tall as the screen is never out from under every bar at once.
    const corners = box.height < innerHeight * 0.75 ? [[1, 1], [3, 1], [1, 3], [3, 3]] : [];
    for (const [across, down] of [[2, 2], ...corners]) {
      const x = box.left + (box.width * across) / 4;
      const hit = document.elementFromPoint(x, box.top + (box.height * down) / 4);
      if (hit && hit !== root && !own.contains(hit)) return hit;
    }
  }

  function checkControls() {
    const controls = [...root.querySelectorAll(CONTROLS)].filter(
      (one) => isShown(one) && one.offsetWidth > 1 && !one.closest("[inert]") &&
        getComputedStyle(one).pointerEvents !== "none",
    );
    const note = (control) => {
      const cover = coverOf(control);
      if (cover) faults.add(`${nameOf(control)} is covered by ${nameOf(cover)}`);
    };
    // Play needs no scrolling. Anything else may have to be scrolled out from under a bar.
    for (const key of controls.filter((one) => one.matches(KEYS))) note(key);
    const scrolled = new Map();
    for (const control of controls) {
      for (const one of [document.documentElement, ...ancestors(control)]) {
        if (!scrolled.has(one)) scrolled.set(one, [one.scrollLeft, one.scrollTop]);
      }
      control.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
      note(control);
    }
    for (const [one, place] of [...scrolled].reverse()) one.scrollTo(...place);
  }

  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const element = node.parentElement;
    if (!node.data.trim() || element.closest("select, textarea") || !isShown(element)) continue;
    const windows = windowsOn(element);
    checkNames(textAsSeen(node, windows), element);
    checkFigures(node, windows);
  }
  for (const list of [...root.querySelectorAll("select")].filter(isShown)) {
    for (const option of list.options) checkNames(textInField(list, option.text), list);
  }
  for (const field of [...root.querySelectorAll("input[type=text]")].filter(isShown)) {
    if (/^[+−-]?[\d.,]+$/.test(field.value) && textInField(field, field.value) !== field.value) {
      faults.add(`${field.value} is clipped in ${nameOf(field)}`);
    }
  }
  checkControls();
  return [...faults];
}
