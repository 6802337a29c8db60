// Markup and words come from the page's <template>s. A copy is filled in by these marks:
//   {name}                in text or an attribute: that value. An attribute that is false goes.
//   data-if="name"        kept if the value is true or not empty; "!name" for the opposite.
//   data-each="name"      repeated for each item, whose values are added to the rest.
//   data-part="name"      replaced by that node.
//   data-set-x="{name}"   sets x, for SVG attributes that would not parse while blank.
// Values only ever become text, never markup.

const BLANK = /\{(\w+)\}/g;

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The data that the server put in the page with `json_script`. @param {string} id */
export const pageData = (id) => JSON.parse(byId(id).textContent ?? "");

/** @param {string} text @param {Values} values */
const filledText = (text, values) => text.replace(BLANK, (_, name) => values[name] ?? "");

/** @param {string} id @param {Values} values */
export function fill(id, values = {}) {
  const copy = document.importNode(/** @type {HTMLTemplateElement} */ (byId(id)).content, true);
  fillChildren(copy, values);
  return copy;
}

/** @param {Node} parent @param {Values} values */
function fillChildren(parent, values) {
  for (const node of [...parent.childNodes]) {
    if (node instanceof Element) fillElement(node, values);
    else if (node.nodeValue?.includes("{")) node.nodeValue = filledText(node.nodeValue, values);
  }
}

/** @param {Element} element @param {string} name */
function takeMark(element, name) {
  const mark = element.getAttribute(name);
  if (mark) element.removeAttribute(name);
  return mark;
}

/** @param {Element} element @param {Values} values */
function fillElement(element, values) {
  const each = takeMark(element, "data-each");
  if (each) {
    for (const item of values[each] ?? []) {
      const copy = /** @type {Element} */ (element.cloneNode(true));
      element.before(copy);
      fillElement(copy, { ...values, ...item });
    }
    return element.remove();
  }
  const condition = takeMark(element, "data-if");
  if (condition && !holds(condition, values)) return element.remove();
  const part = takeMark(element, "data-part");
  if (part) return element.replaceWith(values[part] ?? "");
  fillAttributes(element, values);
  fillChildren(element, values);
}

/** @param {string} condition @param {Values} values */
function holds(condition, values) {
  const value = values[condition.replace("!", "")];
  return Boolean(Array.isArray(value) ? value.length : value) !== condition.startsWith("!");
}

/** @param {Element} element @param {Values} values */
function fillAttributes(element, values) {
  for (const { name, value } of [...element.attributes]) {
    if (!value.includes("{")) continue;
    const isFalse = values[value.slice(1, -1)] === false && !name.startsWith("aria-");
    if (isFalse || name.startsWith("data-set-")) element.removeAttribute(name);
    if (!isFalse) element.setAttribute(name.replace("data-set-", ""), filledText(value, values));
  }
}

/**
 * A sentence of the page's. With a plural, `values.count` chooses.
 * @param {string} name @param {Values} values
 */
export function say(name, values = {}) {
  const sentence = (values.count === 1 && byId(`say-${name}-1`)) || byId(`say-${name}`);
  return filledText(sentence.textContent?.trim() ?? "", values);
}

/** A field's state is not in its markup. @param {Node} old @param {Node} fresh */
const isAlike = (old, fresh) =>
  old.isEqualNode(fresh) &&
  !(old instanceof Element && (old.matches("input") || old.querySelector("input")));

/**
 * Changes only what differs, so that a button stays the same one under a finger that is on it.
 * @param {Element} target @param {Node} content
 */
export function morph(target, content) {
  const holder = document.createElement("div");
  holder.append(content);
  Idiomorph.morph(target, [...holder.childNodes], {
    morphStyle: "innerHTML",
    callbacks: {
      /**
       * What is typed, or drawn separately, is left as it is.
       * @param {Node} old @param {Node} fresh
       */
      beforeNodeMorphed: (old, fresh) =>
        !(old instanceof Element && old.hasAttribute("data-kept")) && !isAlike(old, fresh),
      /** A row that was unfolded stays so. @param {string} name */
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
}
