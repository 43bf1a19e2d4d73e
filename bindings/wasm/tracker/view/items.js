// The items, as tiles to click.

import { shelvesOf } from "../model/areas.js";
import { label } from "../model/names.js";
import { el, fill, part, section, set } from "./dom.js";
import { rove } from "./roving.js";

/** @import { Item } from "../../lib/index.js" */
/** @import { Tracker } from "../model/tracker.js" */

const STEPS = new Map(Object.entries({ "+": 1, "=": 1, "-": -1, Backspace: -1, PageUp: 10, PageDown: -10 }));
const HUES = [15, 45, 150, 185, 225, 260, 295, 335];

/**
 * A hue that stays with an item, so that a viewer can tell it at a glance.
 * @param {string} text
 */
function hueOf(text) {
  return HUES[
    [...text].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 9973, 0) % HUES.length
  ];
}

/** @param {Tracker} tracker */
export function showItems(tracker) {
  const panel = part("items");
  const mendTabStop = rove(panel, ".take");
  /** @type {((holdings: ReturnType<Tracker["game"]["holdings"]>) => void)[]} */
  let updates = [];

  /**
   * @param {Item} item
   * @param {number | "toggle"} step
   */
  function count({ id }, step) {
    const holding = tracker.game.holdings(tracker.progress).get(id);
    if (!holding) return;
    const { held, ticked, least, most } = holding;
    const wanted = step === "toggle" ? (most === 1 ? 1 - held : held + 1) : held + step;
    const next = Math.max(least, Math.min(wanted, most));
    if (next !== held) tracker.change(({ found }) => found.set(id, next - ticked));
  }

  /** @param {{ item: Item, label: string }} shown */
  function tile({ item, label: text }) {
    const tally = el("span", { class: "tally" });
    const take = el(
      "button",
      {
        class: "take",
        tabindex: -1,
        title: label(item),
        click: (event) => count(item, event.shiftKey ? -1 : "toggle"),
        contextmenu(event) {
          event.preventDefault();
          count(item, -1);
        },
        keydown(event) {
          const step = STEPS.get(event.key);
          if (!step || event.ctrlKey || event.metaKey) return;
          event.preventDefault();
          count(item, step);
        },
      },
      el("span", { class: "name" }, text),
      tally,
    );
    const less = el(
      "button",
      { class: "less", tabindex: -1, "aria-label": `One ${label(item)} less`, click: () => count(item, -1) },
      "−",
    );
    const element = el("div", { class: "tile", "data-id": item.id }, take, less);
    element.style.setProperty("--hue", String(hueOf(item.tags[0] ?? item.id)));

    let drawn = "";
    updates.push((holdings) => {
      const { held = 0, least = 0, most = 0 } = holdings.get(item.id) ?? {};
      const [has, of] = [held + item.starting, most + item.starting];
      if (drawn === `${has} ${least} ${of}`) return;
      drawn = `${has} ${least} ${of}`;
      take.ariaPressed = String(has > 0);
      take.ariaLabel = of === 1 ? label(item) : `${label(item)}, ${has} of ${of}`;
      set(take, "ariaDisabled", String(most === 0));
      tally.textContent = of === 1 && item.kind === "item" ? (has ? "✓" : "") : `${has}/${of}`;
      element.style.setProperty("--share", String(of && has / of));
      set(less, "hidden", most === 1 || held === least);
    });
    return element;
  }

  function build() {
    updates = [];
    const shelves = shelvesOf(tracker.game).map(({ title, tiles, isIdle }) => {
      const grid = el("div", { class: "tiles" }, tiles.map(tile));
      return isIdle
        ? el("details", { toggle: mendTabStop }, el("summary", {}, title), grid)
        : section(title, grid);
    });
    fill(
      panel,
      shelves.length > 0 ? shelves : [el("p", { class: "hint" }, "This game has no items to find.")],
    );
    mendTabStop();
    update();
  }

  function update() {
    const holdings = tracker.game.holdings(tracker.progress);
    for (const each of updates) each(holdings);
  }

  tracker.on(["game"], build);
  tracker.on(["progress"], update);
  build();
}
