// Starting over, and progress as a file.

import { newGame } from "../model/progress.js";
import { progressFile, progressIn } from "../model/storage.js";
import { download, part } from "./dom.js";
import { notify } from "./notices.js";

/** @import { Tracker } from "../model/tracker.js" */

/**
 * Asks first if there is anything to lose, since undoing does not outlast a reload.
 * @param {Tracker} tracker
 * @param {import("../model/progress.js").Progress} progress
 */
export function replaceProgress(tracker, progress) {
  const { found, ticked, randoms, joins } = tracker.progress;
  const isEmpty = found.size + ticked.size + randoms.size + joins.length === 0;
  if (isEmpty || confirm("Give up the items, ticks and entrances that you have entered?")) {
    tracker.change((draft) => Object.assign(draft, progress));
  }
}

/**
 * @param {Tracker} tracker
 * @param {string} id The logic's name.
 */
export function showSaves(tracker, id) {
  const file = /** @type {HTMLInputElement} */ (part("progress-file"));
  part("save").addEventListener("click", () => download(`${id}-progress.json`, progressFile(tracker)));
  part("load").addEventListener("click", () => file.click());
  file.addEventListener("change", async () => {
    const chosen = file.files?.[0];
    if (!chosen) return;
    try {
      replaceProgress(tracker, await progressIn(tracker, await chosen.text(), notify));
    } catch (error) {
      notify(`${chosen.name} was not loaded: ${/** @type {Error} */ (error).message}.`);
    }
    file.value = "";
  });
  part("new-game").addEventListener("click", () => {
    replaceProgress(tracker, newGame(tracker.progress.presets, tracker.progress.settings));
  });
}
