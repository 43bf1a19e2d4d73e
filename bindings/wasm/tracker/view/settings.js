// Presets, settings and tricks. Every game of a logic has the same ones, so the controls are made once.

import { label } from "../model/names.js";
import { control, enter } from "./controls.js";
import { el, fill, part, section, set } from "./dom.js";

/** @import { Listing } from "../../lib/index.js" */
/** @import { Tracker } from "../model/tracker.js" */

/** @param {Tracker} tracker */
export function showSettings(tracker) {
  const { game } = tracker;

  /** @param {Listing["presets"][number]} preset */
  const toggle = ({ id, settings: chosen }) =>
    tracker.change(({ presets, settings }) => {
      if (presets.delete(id)) return;
      presets.add(id);
      // Settings apply after presets, so one chosen earlier by hand would hide this preset's value.
      for (const setting of Object.keys(chosen)) settings.delete(setting);
    });
  const presets = game.listing.presets.map((preset) => {
    const text = [...game.trail(preset.id), label(preset)].join(" · ");
    return {
      id: preset.id,
      element: el("button", { class: "chip preset", click: () => toggle(preset) }, text),
    };
  });
  const controls = game.listing.settings.map((setting) => ({
    title: [...game.trail(setting.id), setting.trick ? "Tricks" : "Settings"].join(" · "),
    ...control(setting, (value) => tracker.change(({ settings }) => enter(settings, setting.id, value)), {
      canBeUnknown: false,
    }),
  }));
  const reset = () =>
    tracker.change((draft) => {
      draft.presets = new Set(tracker.first.presets);
      draft.settings = new Map(Object.entries(tracker.first.settings));
    });

  const titles = [...new Set(controls.map(({ title }) => title))];
  fill(part("settings"), [
    presets.length > 0 &&
      section(
        "Presets",
        el(
          "div",
          { class: "row" },
          presets.map(({ element }) => element),
        ),
      ),
    titles.map((title) =>
      section(
        title,
        controls.filter((each) => each.title === title).map(({ element }) => element),
      ),
    ),
    controls.length > 0
      ? el("button", { click: reset }, "Reset the settings")
      : el("p", { class: "hint" }, "This game has no settings."),
  ]);

  function update() {
    const choice = tracker.game.choice(tracker.progress);
    for (const { id, element } of presets) set(element, "ariaPressed", String(choice.presets.includes(id)));
    tracker.game.listing.settings.forEach(({ id, value }, index) => {
      controls[index].show(Object.hasOwn(choice.settings, id) ? choice.settings[id] : value);
    });
  }
  tracker.on(["game", "progress"], update);
  update();
}
