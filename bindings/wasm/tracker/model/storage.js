// Keeping progress in the browser, and the same in every window that shows this tracker.

import { read, write } from "./progress.js";

/** @import { Tracker } from "./tracker.js" */

/** @param {Tracker} tracker */
export function progressFile({ progress, game }) {
  return write({ progress, fingerprint: game.listing.fingerprint, names: game.renaming.namesIn(progress) });
}

/**
 * The progress in a file's text, for this logic. Throws if there is none.
 * @param {Tracker} tracker
 * @param {string} text
 * @param {(message: string) => void} notify
 */
export async function progressIn(tracker, text, notify) {
  const { progress, unmatched } = await tracker.translate(read(text));
  if (unmatched.length > 0) {
    const named =
      unmatched.slice(0, 5).join(", ") + (unmatched.length > 5 ? ` and ${unmatched.length - 5} more` : "");
    notify(`The logic has changed. Your progress is kept, but this no longer counts: ${named}.`);
  }
  return progress;
}

/**
 * Loads the stored progress, and stores each change from now on.
 * @param {Tracker} tracker
 * @param {string} id The logic's name. The key has no fingerprint, so that progress outlasts an edit.
 * @param {(message: string) => void} notify
 */
export async function keepStored(tracker, id, notify) {
  const key = `rado-tracker ${new URL(".", location.href).pathname} ${id}`;
  /** @type {<T>(use: (storage: Storage) => T) => T | undefined} */
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      notify("This browser does not store your progress. Save it to a file, under Game.");
    }
  };
  const restore = async () => {
    const text = withStorage((storage) => storage.getItem(key));
    try {
      tracker.resume(text ? await progressIn(tracker, text, notify) : tracker.progress);
    } catch (error) {
      withStorage((storage) => storage.setItem(`${key} unreadable`, text ?? ""));
      notify(`The stored progress was set aside, as ${/** @type {Error} */ (error).message}.`);
      tracker.resume(tracker.progress);
    }
  };
  await restore();
  addEventListener("storage", (event) => event.key === key && restore());
  tracker.on(["edit"], () => withStorage((storage) => storage.setItem(key, progressFile(tracker))));
}
