// The words for how a location stands. Each standing has a shape of its own too, in `style/marks.css`.

import { el } from "./dom.js";

/** @import { Standing } from "../model/tracker.js" */

/** @type {Record<Standing, { word: string, meaning: string }>} */
export const STANDINGS = {
  reachable: { word: "In reach", meaning: "You can get this now." },
  contested: {
    word: "At stake",
    meaning: "You can get this now, but a key or the like spent elsewhere could lose it.",
  },
  maybe: { word: "Maybe", meaning: "It depends on a random value or an entrance that you have not entered." },
  trick: { word: "Trick", meaning: "It takes a trick that your settings leave out." },
  visible: { word: "In sight", meaning: "You can see what it holds, but not get it." },
  blocked: { word: "Blocked", meaning: "You cannot get this yet." },
  done: { word: "Done", meaning: "You have ticked this off." },
  unknown: { word: "Unknown", meaning: "The engine has no answer." },
};

/** The shape of the standing that the nearest `data-standing` around it names. */
export function mark() {
  return el("span", { class: "mark", "aria-hidden": "true" });
}
