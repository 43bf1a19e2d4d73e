// Which tricks get a player somewhere.

/** @import { Setting, SoFar } from "../../lib/index.js" */
/** @import { Lane } from "../engine/lane.js" */

import { attempt, NoAnswer } from "../engine/lane.js";

/** @param {Setting} trick */
export function highest(trick) {
  return trick.type === "bool"
    ? true
    : trick.type === "number"
      ? trick.high
      : trick.values[trick.values.length - 1];
}

/**
 * Some tricks that are enough at their highest, for a spot that all of them together get. Each try compiles a game,
 * so they are dropped in blocks that halve.
 * @param {string} spot
 * @param {Setting[]} settings
 * @param {SoFar} soFar
 * @param {Lane} lane
 * @param {AbortSignal} signal
 */
export async function tricksFor(spot, settings, soFar, lane, signal) {
  const areEnough = async (/** @type {Setting[]} */ tricks) => {
    const raised = {
      ...soFar.settings,
      ...Object.fromEntries(tricks.map((trick) => [trick.id, highest(trick)])),
    };
    const reach = await attempt(lane.ask({ query: "reach", ...soFar, settings: raised }, signal));
    if (reach instanceof NoAnswer) return false;
    return ["reachable", "maybe"].includes({ ...reach.locations, ...reach.events }[spot]);
  };
  let kept = settings.filter((setting) => setting.trick && setting.value !== highest(setting));
  for (let block = kept.length; block > 1; ) {
    block = Math.ceil(block / 2);
    for (let at = 0; at < kept.length; ) {
      const fewer = kept.toSpliced(at, block);
      if (fewer.length > 0 && (await areEnough(fewer))) kept = fewer;
      else at += block;
    }
  }
  return kept;
}
