// Starts the tracker. `game.json` is written by `rado tracker`: the logic's files, its title and its first settings.

import { fetchModule } from "../lib/instance.js";
import { keepStored } from "./model/storage.js";
import { Tracker } from "./model/tracker.js";
import { Details } from "./view/details.js";
import { part } from "./view/dom.js";
import { Filter } from "./view/filter.js";
import { showFrame } from "./view/frame.js";
import { showItems } from "./view/items.js";
import { showLocations } from "./view/locations.js";
import { notify, showTrouble } from "./view/notices.js";
import { showSaves } from "./view/saves.js";
import { showSeed } from "./view/seed.js";
import { showSettings } from "./view/settings.js";
import { showWorld } from "./view/world.js";

async function start() {
  const [{ id, title, source, presets, settings }, module] = await Promise.all([
    fetch(new URL("game.json", import.meta.url), { cache: "no-cache" }).then((response) => response.json()),
    fetchModule().then(WebAssembly.compile),
  ]);
  document.title = `${title} tracker`;
  part("title").textContent = title;

  const tracker = await Tracker.start({ module, source }, { presets, settings });
  const details = new Details(tracker);
  showFrame(tracker, details);
  showItems(tracker);
  showLocations(tracker, new Filter(), (spot) => details.open(spot));
  showWorld(tracker);
  showSettings(tracker);
  showSeed(tracker);
  showSaves(tracker, id);
  showTrouble(tracker);
  await keepStored(tracker, id, notify);
}

part("loading").textContent = "Loading…";
try {
  await start();
  part("loading").remove();
} catch (error) {
  part("loading").textContent = `The tracker could not start: ${/** @type {Error} */ (error).message}`;
}
