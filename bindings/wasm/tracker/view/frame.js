// What surrounds the panels: the heading, the tabs, the stream view and the keys that work anywhere.

import { NoAnswer } from "../engine/lane.js";
import { counted, part, set } from "./dom.js";

/** @import { Tracker } from "../model/tracker.js" */
/** @import { Details } from "./details.js" */

/** @param {Tracker["goal"]} goal */
function goalText(goal) {
  if (!goal) return "Goal…";
  if (goal instanceof NoAnswer) return "Goal unknown";
  if (goal.size === 0) return "Go mode";
  return goal.size ? `${counted(goal.size, "item")} from the goal` : "Goal not assured";
}

/**
 * @param {Tracker} tracker
 * @param {Details} details
 */
function showHeading(tracker, details) {
  const update = () => {
    const { game, progress } = tracker;
    const { locations } = game.listing;
    const done = locations.filter(({ id }) => progress.ticked.has(id)).length;
    set(part("score"), "textContent", `${done} / ${locations.length}`);
    set(/** @type {HTMLProgressElement} */ (part("meter")), "value", done / Math.max(locations.length, 1));
    set(part("playing"), "textContent", progress.seed && `Seed ${progress.seed}`);
    set(/** @type {HTMLButtonElement} */ (part("undo")), "disabled", !tracker.canUndo);
  };
  tracker.on(["game", "progress"], update);
  tracker.on(["goal"], () => {
    const { goal } = tracker;
    set(part("goal"), "textContent", goalText(goal));
    part("goal").classList.toggle("primary", !(goal instanceof NoAnswer) && goal?.size === 0);
  });
  part("goal").addEventListener("click", () => details.open());
  part("undo").addEventListener("click", () => tracker.undo());
  update();
}

/**
 * On a phone the locations are a tab like the others. On a wide screen they are always there, beside the last panel.
 * @param {string} panel
 */
function showTab(panel) {
  document.body.dataset.tab = panel;
  for (const tab of part("tabs").querySelectorAll("button")) {
    const own = String(tab.getAttribute("aria-controls"));
    if (own === "locations" || panel === "locations") continue;
    part(own).hidden = own !== panel;
    tab.ariaCurrent = String(own === panel);
  }
}

/**
 * @param {Tracker} tracker
 * @param {Details} details
 */
export function showFrame(tracker, details) {
  showHeading(tracker, details);
  for (const tab of part("tabs").querySelectorAll("button")) {
    tab.addEventListener("click", () => showTab(String(tab.getAttribute("aria-controls"))));
  }
  showTab("items");

  const followAddress = () => {
    if (document.body.classList.toggle("stream", location.hash === "#stream")) showTab("items");
  };
  addEventListener("hashchange", followAddress);
  followAddress();

  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
    if (event.key === "Escape") {
      details.close();
      if (location.hash) location.hash = "";
    } else if (event.key === "/" && !isTyping) {
      event.preventDefault();
      showTab("locations");
      /** @type {HTMLInputElement} */ (part("search")).select();
    } else if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping) {
      event.preventDefault();
      tracker.undo();
    }
  });
}
