// What the player learns of a seed's world: random values, where entrances lead, and which doors are open.

import { folded, label, matcher } from "../model/names.js";
import { control, enter } from "./controls.js";
import { el, fill, part, section, set } from "./dom.js";

/** @import { Declared, Shuffle } from "../../lib/index.js" */
/** @import { Tracker } from "../model/tracker.js" */
/** @typedef {{ title: string, hint?: string, fields: HTMLElement[], update: () => void }} Group */

/**
 * @param {Tracker} tracker
 * @returns {Group}
 */
function randomsGroup(tracker) {
  const { game } = tracker;
  const controls = game.listing.randoms.map((random) =>
    control(random, (value) => tracker.change(({ randoms }) => enter(randoms, random.id, value)), {
      canBeUnknown: true,
    }),
  );
  const update = () => {
    const values = game.randoms(tracker.progress);
    for (const [index, { id }] of game.listing.randoms.entries()) controls[index].show(values.get(id));
  };
  return { title: "Random values", fields: controls.map(({ element }) => element), update };
}

/**
 * @param {Tracker} tracker
 * @param {Shuffle} shuffle
 * @returns {Group}
 */
function entrancesGroup(tracker, shuffle) {
  const { game } = tracker;
  const option = (/** @type {string} */ end) =>
    el("option", { value: end }, end ? [...game.trail(end), game.scopeLabel(end)].join(" › ") : "Unknown");
  const join = (/** @type {string} */ from, /** @type {string} */ to) =>
    tracker.change((draft) => {
      const isReplaced = (/** @type {string[]} */ [id, a, b]) =>
        id === shuffle.id && (a === from || b === to || (shuffle.freely && (a === to || b === from)));
      draft.joins = draft.joins.filter((each) => !isReplaced(each));
      if (to) draft.joins.push([shuffle.id, from, to]);
    });

  const rows = shuffle.left.map((from) => {
    // A list of every end for every end would be quadratic, so each is made when it is about to open.
    const offer = () => {
      const joins = game.joins(tracker.progress, shuffle);
      const taken = new Set(joins.values());
      const free = shuffle.right.filter(
        (end) => end === joins.get(from) || !(taken.has(end) || (shuffle.freely && end === from)),
      );
      const options = free.map(option).sort((a, b) => a.text.localeCompare(b.text));
      fill(select, [option(""), options]);
      select.value = joins.get(from) ?? "";
    };
    const select = el("select", { focus: offer, change: () => join(from, select.value) }, option(""));
    const name = el("span", {}, el("small", {}, game.trail(from).join(" › ")), game.scopeLabel(from));
    return { from, select, field: el("label", { class: "field entrance", "data-id": from }, name, select) };
  });
  const update = () => {
    const joins = game.joins(tracker.progress, shuffle);
    for (const { from, select } of rows) {
      const to = joins.get(from) ?? "";
      if (select.value === to) continue;
      if (![...select.options].some(({ value }) => value === to)) select.append(option(to));
      select.value = to;
    }
  };
  return { title: `Entrances: ${label(shuffle)}`, fields: rows.map(({ field }) => field), update };
}

/**
 * @param {Tracker} tracker
 * @returns {Group}
 */
function doorsGroup(tracker) {
  const { game } = tracker;
  const row = (/** @type {Declared} */ lock) => {
    const change = () => tracker.change(({ ticked }) => ticked.delete(lock.id) || ticked.add(lock.id));
    const box = el("input", { type: "checkbox", role: "switch", change });
    const name = el("span", {}, el("small", {}, game.trail(lock.id).join(" › ")), label(lock));
    return { id: lock.id, box, field: el("label", { class: "field", "data-id": lock.id }, name, box) };
  };
  const rows = game.listing.locks.map(row);
  return {
    title: "Opened doors",
    hint: "These are optional. Count every key that you have found, or else mark a door as open and take its key off your count.",
    fields: rows.map(({ field }) => field),
    update() {
      for (const { id, box } of rows) set(box, "checked", tracker.progress.ticked.has(id));
    },
  };
}

/** With fewer fields than this, there is no search box. */
const WORTH_SEARCHING = 12;

/** @param {Tracker} tracker */
export function showWorld(tracker) {
  /** @type {Group[]} */
  let groups = [];
  const update = () => {
    for (const group of groups) group.update();
  };

  function build() {
    const entrances = tracker.game.listing.shuffles.map((shuffle) => entrancesGroup(tracker, shuffle));
    groups = [randomsGroup(tracker), ...entrances, doorsGroup(tracker)].filter(
      ({ fields }) => fields.length > 0,
    );
    const sections = groups.map(({ title, hint, fields }) =>
      section(title, hint && el("p", { class: "hint" }, hint), fields),
    );
    const fields = groups.flatMap((group) => group.fields);
    const search = el("input", { type: "search", placeholder: "Search", "aria-label": "Search the world" });
    search.addEventListener("input", () => {
      const matches = matcher(search.value);
      for (const field of fields) field.hidden = !matches(folded(field.firstChild?.textContent ?? ""));
      for (const [index, group] of groups.entries())
        sections[index].hidden = group.fields.every(({ hidden }) => hidden);
    });
    const nothing = el(
      "p",
      { class: "hint" },
      "Under these settings there are no random values, shuffled entrances or named doors.",
    );
    fill(part("world"), [
      fields.length >= WORTH_SEARCHING && search,
      sections,
      groups.length === 0 && nothing,
    ]);
    update();
  }

  tracker.on(["game"], build);
  tracker.on(["progress"], update);
  build();
}
