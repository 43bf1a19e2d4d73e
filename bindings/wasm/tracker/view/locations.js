// The locations, by area. Rows are made once for a game, and a click touches only those that it changes.

import { areasOf } from "../model/areas.js";
import { el, fill, part, set, staleness } from "./dom.js";
import { rove } from "./roving.js";
import { mark, STANDINGS } from "./standings.js";

/** @import { Area, Spot } from "../model/areas.js" */
/** @import { Standing, Tracker } from "../model/tracker.js" */
/** @import { Filter } from "./filter.js" */

/** @param {Spot} spot */
function makeRow(spot) {
  const content = el("span", { class: "content" });
  const name = el("span", { class: "name" }, spot.label, content);
  const open = el("button", { tabindex: -1 }, mark(), name);
  const box = el("input", { type: "checkbox", tabindex: -1 });
  const element = el(
    "li",
    { class: spot.isEvent ? "spot event" : "spot", "data-id": spot.id },
    open,
    el("label", {}, box),
  );
  return { spot, element, box, content, standing: "", gained: "", isShown: true };
}

/** @param {Area} area */
function makeArea({ title, within, spots }) {
  const rows = spots.map(makeRow);
  const tally = el("span", { class: "tally" });
  const inReach = el("span", { class: "in-reach" });
  const heading = el("h3", {}, within.length > 0 && el("small", {}, within.join(" › ")), title);
  const list = el(
    "ul",
    {},
    rows.map((row) => row.element),
  );
  const element = el(
    "section",
    { class: "area" },
    el("header", {}, heading, el("p", {}, tally, inReach)),
    list,
  );
  return { rows, element, tally, inReach, summary: "" };
}

/**
 * @param {Tracker} tracker
 * @param {Filter} filter
 * @param {(id: string) => void} explain
 */
export function showLocations(tracker, filter, explain) {
  const list = part("areas");
  const mendTabStop = rove(list, "input");
  /** @type {ReturnType<typeof makeArea>[]} */
  let areas = [];
  const waiting = staleness(part("locations"));

  /**
   * @param {ReturnType<typeof makeRow>} row
   * @param {Standing} standing
   */
  function draw(row, standing) {
    const { game, progress } = tracker;
    const gained = (standing === "done" && game.contentOf(progress, row.spot.id)) || "";
    if (row.gained !== gained) row.content.textContent = gained && game.itemLabel(gained);
    row.gained = gained;
    if (row.standing === standing) return;
    row.standing = row.element.dataset.standing = standing;
    row.element.title = STANDINGS[standing].word;
    row.box.checked = standing === "done";
    row.box.ariaLabel = `${row.spot.label}: ${STANDINGS[standing].word}`;
  }

  function update() {
    /** @type {Map<Standing, number>} */
    const totals = new Map();
    let isAnyShown = false;
    for (const area of areas) {
      let [all, done, inReach, shown] = [0, 0, 0, 0];
      for (const row of area.rows) {
        const standing = tracker.standingOf(row.spot.id);
        draw(row, standing);
        const isShown = filter.shows(row.spot, standing);
        if (row.isShown !== isShown) row.element.hidden = !isShown;
        row.isShown = isShown;
        if (isShown) shown += 1;
        if (row.spot.isEvent) continue;
        totals.set(standing, (totals.get(standing) ?? 0) + 1);
        all += 1;
        if (standing === "done") done += 1;
        if (standing === "reachable" || standing === "contested") inReach += 1;
      }
      isAnyShown ||= shown > 0;
      if (area.summary === `${done} ${inReach} ${shown}`) continue;
      area.summary = `${done} ${inReach} ${shown}`;
      area.element.hidden = shown === 0;
      area.tally.textContent = all > 0 ? `${done}/${all}` : "";
      area.inReach.textContent = inReach > 0 ? `${inReach} in reach` : "";
    }
    set(part("no-match"), "hidden", isAnyShown);
    filter.showTotals(totals);
    mendTabStop();
  }

  function build() {
    areas = areasOf(tracker.game).map(makeArea);
    fill(
      list,
      areas.map((area) => area.element),
    );
    update();
  }

  /** @param {Event} event */
  const spotAt = ({ target }) =>
    /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest(".spot"))?.dataset.id;
  list.addEventListener("change", (event) => {
    const id = spotAt(event);
    if (id) tracker.change(({ ticked }) => ticked.delete(id) || ticked.add(id));
  });
  list.addEventListener("click", (event) => {
    const id = spotAt(event);
    if (id && /** @type {Element} */ (event.target).closest("button")) explain(id);
  });
  list.addEventListener("keydown", (event) => {
    const id = spotAt(event);
    if (id && event.key === "Enter") explain(id);
  });

  tracker.on(["game"], build);
  tracker.on(["standings"], update);
  tracker.on(["asking"], () => {
    list.ariaBusy = "true";
    waiting.begin();
  });
  tracker.on(["settled"], () => {
    waiting.end();
    list.ariaBusy = "false";
  });
  filter.onChange = update;
  build();
}
