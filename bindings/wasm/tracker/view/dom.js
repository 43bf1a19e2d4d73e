// Making elements. Text only ever becomes text nodes, so a name in a logic is never read as markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {(Child | Child[])[]} Children Give a logic's lists whole: spread, a long one overflows the stack. */

/**
 * Attributes that are `false` are left out, and functions listen to the event of their name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | ((event: any) => void)>} [attributes]
 * @param {Children} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, children);
  return element;
}

/**
 * @param {Element} element
 * @param {Children} children
 */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children.flat()) if (child) element.append(child);
}

/** @param {string} id One that `index.html` has. */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Sets a property only if that changes it, which spares the browser a new layout.
 * @template T
 * @template {keyof T} Key
 * @param {T} target
 * @param {Key} key
 * @param {T[Key]} value
 */
export function set(target, key, value) {
  if (target[key] !== value) target[key] = value;
}

/**
 * @param {string} title
 * @param {Children} children
 */
export function section(title, ...children) {
  return el("section", {}, title && el("h3", {}, title), ...children);
}

/**
 * @param {string} name
 * @param {string} json
 */
export function download(name, json) {
  const href = URL.createObjectURL(new Blob([`${json}\n`], { type: "application/json" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** How long an answer may take before the old one is dimmed. */
const FRESH_MS = 250;

/**
 * Gives an element the class `stale` if it has to wait long for new contents.
 * @param {HTMLElement} element
 */
export function staleness(element) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  return {
    begin() {
      timer ??= setTimeout(() => element.classList.add("stale"), FRESH_MS);
    },
    end() {
      clearTimeout(timer);
      timer = undefined;
      element.classList.remove("stale");
    },
  };
}
