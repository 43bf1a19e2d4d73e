// What the player has entered, and its saved form. It may name things that the logic lacks at present: those are
// kept, and left out of questions.

/** @import { Value } from "../../lib/index.js" */

/**
 * @typedef {object} Progress
 * @property {Set<string>} presets In the order applied.
 * @property {Map<string, Value>} settings
 * @property {Map<string, number>} found Copies entered by hand. A consumable's go below 0 as ticked ones are spent.
 * @property {Set<string>} ticked Locations, events and locks.
 * @property {Map<string, Value>} randoms
 * @property {[shuffle: string, from: string, to: string][]} joins
 * @property {string} seed The seed that is played in the page, or "".
 * @property {Map<string, string>} contents What that seed puts in each location.
 */

/**
 * @typedef {object} Saved
 * @property {Progress} progress
 * @property {string} fingerprint The logic's, when it was saved.
 * @property {Map<string, string>} names Display names then, by which to find what has moved since.
 */

const FORMAT = "rado-tracker 1";

/**
 * @param {Iterable<string>} presets
 * @param {Iterable<[string, Value]>} settings
 * @returns {Progress}
 */
export function newGame(presets, settings) {
  return {
    presets: new Set(presets),
    settings: new Map(settings),
    found: new Map(),
    ticked: new Set(),
    randoms: new Map(),
    joins: [],
    seed: "",
    contents: new Map(),
  };
}

/** @param {Saved} saved */
export function write({ progress, fingerprint, names }) {
  const fields = Object.entries({ format: FORMAT, fingerprint, ...progress, names }).map(([key, value]) => [
    key,
    value instanceof Map ? Object.fromEntries(value) : value instanceof Set ? [...value] : value,
  ]);
  return JSON.stringify(Object.fromEntries(fields));
}

/** @typedef {(value: any) => boolean} Check */

/** @type {Check} */
const isText = (value) => typeof value === "string";
/** @type {Check} */
const isValue = (value) => isText(value) || typeof value === "boolean" || Number.isInteger(value);
/** @type {(check: Check) => Check} */
const isListOf = (check) => (value) => Array.isArray(value) && value.every(check);
/** @type {(check: Check) => Check} */
const isTableOf = (check) => (value) => value instanceof Object && Object.values(value).every(check);

/**
 * Throws if the text is not what `write` gives.
 * @param {string} text
 * @returns {Saved}
 */
export function read(text) {
  const file = JSON.parse(text);
  if (file?.format !== FORMAT) throw new Error("it is not a tracker's progress");
  const field = (/** @type {string} */ name, /** @type {Check} */ check) => {
    if (!check(file[name])) throw new Error(`its \`${name}\` is damaged`);
    return file[name];
  };
  /** @type {(name: string, check: Check) => Map<string, any>} */
  const table = (name, check) => new Map(Object.entries(field(name, isTableOf(check))));
  const isJoin = (/** @type {any} */ join) => isListOf(isText)(join) && join.length === 3;
  return {
    fingerprint: field("fingerprint", isText),
    names: table("names", isText),
    progress: {
      presets: new Set(field("presets", isListOf(isText))),
      settings: table("settings", isValue),
      found: table("found", Number.isInteger),
      ticked: new Set(field("ticked", isListOf(isText))),
      randoms: table("randoms", isValue),
      joins: field("joins", isListOf(isJoin)),
      seed: field("seed", isText),
      contents: table("contents", isText),
    },
  };
}
