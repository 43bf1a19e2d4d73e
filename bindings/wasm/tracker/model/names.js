// Words for a logic's names.

/** @import { Declared } from "../../lib/index.js" */

/**
 * `RedDoor2` as "Red Door 2", and `can_swim` as "Can swim".
 * @param {string} identifier
 */
export function spaced(identifier) {
  const words = identifier
    .replace(/(?<=\p{Ll})(?=[\p{Lu}\p{N}])|(?<=[\p{Lu}\p{N}])(?=\p{Lu}\p{Ll})|_+/gu, " ")
    .trim();
  return words.replace(/^\p{Ll}/u, (first) => first.toUpperCase()) || identifier;
}

/** @param {Declared} declared */
export function hasDisplayName({ id, name }) {
  return name !== id.slice(id.lastIndexOf(".") + 1);
}

/** @param {Declared} declared */
export function label(declared) {
  return hasDisplayName(declared) ? declared.name : spaced(declared.name);
}

/**
 * The paths of the scopes around a path, outermost first.
 * @param {string} id
 */
export function scopesAround(id) {
  return [...id.matchAll(/\./g)].map(({ index }) => id.slice(0, index));
}

/**
 * Text as a search compares it: letters and digits, with no case or accents.
 * @param {string} text
 */
export function folded(text) {
  return text
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();
}

/**
 * Whether a folded text has each word of what was typed.
 * @param {string} typed
 */
export function matcher(typed) {
  const words = typed.split(/\s+/).map(folded);
  return (/** @type {string} */ text) => words.every((word) => text.includes(word));
}
