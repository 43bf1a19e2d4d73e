// Sets of items and formulas, as chips.

import { spaced } from "../model/names.js";
import { el } from "./dom.js";

/** @import { Counts, Formula } from "../../lib/index.js" */
/** @import { Game } from "../model/game.js" */

/**
 * @param {Game} game
 * @param {string} item
 * @param {number} count
 */
function itemChip(game, item, count) {
  return el("span", { class: "need" }, game.itemLabel(item), count > 1 && el("b", {}, ` ×${count}`));
}

/**
 * @param {Game} game
 * @param {Counts} counts
 */
export function drawSet(game, counts) {
  return el(
    "p",
    { class: "needs" },
    Object.entries(counts).map(([item, count]) => itemChip(game, item, count)),
  );
}

/**
 * Whether a formula is one set of items, and so says no more than that set.
 * @param {Formula} formula
 */
export function isOneSet(formula) {
  return "item" in formula || ("all" in formula && formula.all.every((each) => "item" in each));
}

/**
 * @param {Game} game
 * @param {Formula} formula
 * @returns {HTMLElement}
 */
export function drawFormula(game, formula) {
  const joined = (/** @type {Formula[]} */ parts, /** @type {string} */ word) =>
    el(
      "span",
      { class: "needs group" },
      parts.flatMap((each, index) => [index > 0 && el("small", {}, ` ${word} `), drawFormula(game, each)]),
    );
  if ("all" in formula) return joined(formula.all, "and");
  if ("any" in formula) return joined(formula.any, "or");
  if ("item" in formula) return itemChip(game, formula.item, formula.count);
  if ("items" in formula) {
    const chips = formula.items.map((item) => itemChip(game, item, 1));
    return el("span", { class: "needs group" }, el("small", {}, `${formula.count} of `), chips);
  }
  return el(
    "span",
    { class: "need rule", title: `A rule, at ${formula.file}:${formula.line}` },
    spaced(formula.rule),
  );
}
