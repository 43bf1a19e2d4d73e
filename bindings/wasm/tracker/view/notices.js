// Telling the player what went wrong, or what is not known.

import { NoAnswer } from "../engine/lane.js";
import { el, fill, part, set } from "./dom.js";

/** @import { Tracker } from "../model/tracker.js" */

/** @param {string} message It stays until it is dismissed, or another takes its place. */
export function notify(message) {
  const dismiss = el("button", { click: () => fill(part("notice"), []) }, "Dismiss");
  fill(part("notice"), [el("div", { class: "notice" }, el("p", {}, message), dismiss)]);
}

/**
 * @param {Tracker} tracker
 * @param {NoAnswer} why
 * @param {string} [subject] What is not known.
 */
export function noAnswer(tracker, why, subject = "This") {
  if (!why.isUnknown) {
    const undo = tracker.canUndo && el("button", { click: () => tracker.undo() }, "Undo");
    return el("div", { class: "notice error" }, el("pre", {}, why.message), undo);
  }
  const retry =
    tracker.canThinkLonger && el("button", { click: () => tracker.thinkLonger() }, "Think longer");
  return el("div", { class: "notice" }, el("p", {}, `${subject} is unknown: ${why.message}.`), retry);
}

/** @param {Tracker} tracker */
export function showTrouble(tracker) {
  tracker.on(["standings"], () => {
    const { trouble, contested } = tracker;
    fill(part("trouble"), [trouble && noAnswer(tracker, trouble, "What is in reach")]);
    const caveat =
      !trouble &&
      contested instanceof NoAnswer &&
      `What a key spent elsewhere could lose is unknown: ${contested.message}.`;
    set(part("caveat"), "textContent", caveat || "");
  });
}
