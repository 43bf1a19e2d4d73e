// Controls for the values of settings and randoms.

import { label, spaced } from "../model/names.js";
import { el, set } from "./dom.js";

/** @import { Declared, Domain, Value } from "../../lib/index.js" */
/** @typedef {{ element: HTMLElement, show: (value: Value | undefined) => void }} Control */

/** A number with more values than this is typed. */
const MOST_LISTED = 30;

/**
 * @param {Domain} domain
 * @returns {[Value, string][] | undefined}
 */
function optionsOf(domain) {
  if (domain.type === "bool")
    return [
      [false, "No"],
      [true, "Yes"],
    ];
  if (domain.type !== "number") {
    return domain.values.map((value, index) => [
      value,
      domain.names[index] === value ? spaced(value) : domain.names[index],
    ]);
  }
  const length = domain.high - domain.low + 1;
  return length > MOST_LISTED
    ? undefined
    : Array.from({ length }, (_, step) => [domain.low + step, `${domain.low + step}`]);
}

/**
 * @param {Declared & Domain} declared
 * @param {(value: Value | undefined) => void} choose
 * @param {{ canBeUnknown: boolean }} options
 * @returns {Control}
 */
export function control(declared, choose, { canBeUnknown }) {
  const field = (/** @type {HTMLElement} */ input) =>
    el("label", { class: "field", "data-id": declared.id }, el("span", {}, label(declared)), input);
  const options = optionsOf(declared);

  if (declared.type === "bool" && !canBeUnknown) {
    const box = el("input", { type: "checkbox", role: "switch", change: () => choose(box.checked) });
    return { element: field(box), show: (value) => set(box, "checked", value === true) };
  }
  if (options) {
    /** @type {[Value | undefined, string][]} */
    const all = canBeUnknown ? [[undefined, "Unknown"], ...options] : options;
    const select = el(
      "select",
      { change: () => choose(all[select.selectedIndex][0]) },
      all.map(([, text]) => el("option", {}, text)),
    );
    return {
      element: field(select),
      show: (value) =>
        set(
          select,
          "selectedIndex",
          all.findIndex(([each]) => each === value),
        ),
    };
  }
  const { low, high } = /** @type {{ low: number, high: number }} */ (declared);
  const input = el("input", {
    type: "number",
    min: low,
    max: high,
    required: !canBeUnknown,
    placeholder: `${low} to ${high}`,
  });
  input.addEventListener(
    "change",
    () => input.reportValidity() && choose(input.value ? input.valueAsNumber : undefined),
  );
  return { element: field(input), show: (value) => set(input, "value", String(value ?? "")) };
}

/**
 * @param {Map<string, Value>} values
 * @param {string} id
 * @param {Value | undefined} value
 */
export function enter(values, id, value) {
  if (value === undefined) values.delete(id);
  else values.set(id, value);
}
