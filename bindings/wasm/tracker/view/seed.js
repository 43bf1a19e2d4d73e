// Generating a seed in the page, to play here or to take away.

import { attempt, Lane, latest, NoAnswer, unlessAborted } from "../engine/lane.js";
import { label } from "../model/names.js";
import { newGame } from "../model/progress.js";
import { download, el, fill, part, section } from "./dom.js";
import { replaceProgress } from "./saves.js";

/** @import { Reply, Generated } from "../../lib/index.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Choice, Tracker } from "../model/tracker.js" */

/**
 * A new game in which ticking a location yields what this seed puts there.
 * @param {Choice} choice
 * @param {Generated} generated
 * @returns {import("../model/progress.js").Progress}
 */
function gameOf({ presets, settings }, { seed, placement }) {
  return {
    ...newGame(presets, Object.entries(settings)),
    seed: String(seed),
    contents: new Map(
      Object.entries(placement.items).flatMap(([location, item]) => (item ? [[location, item]] : [])),
    ),
    randoms: new Map(Object.entries(placement.random)),
    joins: Object.entries(placement.shuffles).flatMap(([shuffle, joins]) =>
      Object.entries(joins).map(
        ([from, to]) => /** @type {[string, string, string]} */ ([shuffle, from, to]),
      ),
    ),
  };
}

/**
 * @param {Game} game
 * @param {Reply<"spoiler">} spoiler
 */
function drawPlaythrough(game, { playthrough }) {
  const legs = (playthrough ?? []).flatMap(({ location, item }) => {
    const place = game.places.get(location ?? "");
    return place
      ? el(
          "li",
          {},
          el("b", {}, item ? game.itemLabel(item) : "Nothing"),
          el("small", {}, [...game.trail(place.id).slice(0, 1), label(place)].join(" › ")),
        )
      : [];
  });
  return el("ol", { class: "lines" }, legs);
}

/** @param {Tracker} tracker */
export function showSeed(tracker) {
  const lane = new Lane(tracker.engine);
  const outcome = part("generated");
  const failure = (/** @type {NoAnswer} */ { isUnknown, message }) =>
    el(
      "div",
      { class: "notice error" },
      el("pre", {}, isUnknown ? `The answer is unknown: ${message}.` : message),
    );

  /**
   * @param {Choice} choice
   * @param {Reply<"generate"> & Generated} reply
   * @param {AbortSignal} signal
   */
  function offer(choice, reply, signal) {
    const { game } = tracker;
    const { possible, play, engine, micros, ...file } = reply;
    const spoiler = el("details", {}, el("summary", {}, "Spoil the playthrough"));
    const spoil = async () => {
      const found = await attempt(
        lane.ask({ query: "spoiler", ...choice, placement: reply.placement }, signal),
      );
      spoiler.append(found instanceof NoAnswer ? failure(found) : drawPlaythrough(game, found));
    };
    spoiler.addEventListener("toggle", () => unlessAborted(signal, spoil()), { once: true });
    const start = () => replaceProgress(tracker, gameOf(choice, reply));
    const save = () => download(`${reply.seed}.json`, JSON.stringify(file, null, 2));
    return [
      el("p", {}, "Seed ", el("b", {}, String(reply.seed)), " is proved completable."),
      el(
        "div",
        { class: "row" },
        el("button", { class: "primary", click: start }, "Play it here"),
        el("button", { click: save }, "Save the placement"),
      ),
      spoiler,
    ];
  }

  const generate = latest(async (signal) => {
    const choice = tracker.game.choice(tracker.progress);
    const seed = /** @type {HTMLInputElement} */ (part("seed")).value.trim() || undefined;
    fill(outcome, []);
    outcome.ariaBusy = "true";
    const reply = await attempt(lane.ask({ query: "generate", seed, ...choice }, signal));
    outcome.ariaBusy = "false";
    if (reply instanceof NoAnswer) return fill(outcome, [failure(reply)]);
    if (reply.possible) return fill(outcome, offer(choice, reply, signal));
    const reasons = reply.reasons.map((reason) =>
      el("li", {}, reason.message, "source" in reason && el("code", {}, reason.source)),
    );
    fill(outcome, [section("No seed exists. These cannot all hold", el("ul", { class: "lines" }, reasons))]);
  });
  part("generate").addEventListener("submit", (event) => {
    event.preventDefault();
    generate();
  });
}
