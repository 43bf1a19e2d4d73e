// The search box, and the legend, whose entries count each standing and hide it.

import { matcher } from "../model/names.js";
import { el, fill, part, set } from "./dom.js";
import { mark, STANDINGS } from "./standings.js";

/** @import { Spot } from "../model/areas.js" */
/** @import { Standing } from "../model/tracker.js" */

/** @type {Standing[]} */
const ALWAYS_LISTED = ["reachable", "blocked", "done"];

export class Filter {
  onChange = () => {};
  #matches = matcher("");
  /** @type {Set<Standing | "events">} */
  #hidden = new Set(["events"]);
  #entries;

  constructor() {
    const search = /** @type {HTMLInputElement} */ (part("search"));
    search.addEventListener("input", () => {
      this.#matches = matcher(search.value);
      this.onChange();
    });
    search.addEventListener("keydown", (event) => {
      if (!["Enter", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      /** @type {HTMLElement | null} */ (part("areas").querySelector(".spot:not([hidden]) input"))?.focus();
    });
    this.#entries = /** @type {Standing[]} */ (Object.keys(STANDINGS)).map((standing) => {
      const [total, { word, meaning }] = [el("b"), STANDINGS[standing]];
      const button = this.#toggle(standing, `${meaning} Click to hide or show these.`, mark(), total, word);
      button.dataset.standing = standing;
      return { standing, total, button };
    });
    const events = this.#toggle("events", "List events too. Tick one that you did out of logic.", "Events");
    search.after(events);
    fill(
      part("legend"),
      this.#entries.map((entry) => entry.button),
    );
  }

  /**
   * @param {Standing | "events"} kind
   * @param {string} title
   * @param {(Node | string)[]} children
   */
  #toggle(kind, title, ...children) {
    const button = el(
      "button",
      { class: "chip", title, "aria-pressed": String(!this.#hidden.has(kind)) },
      ...children,
    );
    button.addEventListener("click", () => {
      if (!this.#hidden.delete(kind)) this.#hidden.add(kind);
      button.ariaPressed = String(!this.#hidden.has(kind));
      this.onChange();
    });
    return button;
  }

  /**
   * @param {Spot} spot
   * @param {Standing} standing
   */
  shows({ isEvent, searched }, standing) {
    return !this.#hidden.has(standing) && !(isEvent && this.#hidden.has("events")) && this.#matches(searched);
  }

  /** @param {Map<Standing, number>} totals */
  showTotals(totals) {
    for (const { standing, total, button } of this.#entries) {
      set(total, "textContent", String(totals.get(standing) ?? 0));
      set(
        button,
        "hidden",
        !totals.has(standing) && !ALWAYS_LISTED.includes(standing) && !this.#hidden.has(standing),
      );
    }
  }
}
