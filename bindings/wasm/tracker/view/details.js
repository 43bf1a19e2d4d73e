// What is still missing for a location, or else for the goal. It follows the progress while it is open.

import { attempt, Lane, latest, NoAnswer } from "../engine/lane.js";
import { label } from "../model/names.js";
import { tricksFor } from "../model/tricks.js";
import { el, fill, part, section, staleness } from "./dom.js";
import { drawFormula, drawSet, isOneSet } from "./formula.js";
import { noAnswer } from "./notices.js";
import { mark, STANDINGS } from "./standings.js";

/** @import { Formula, Reply } from "../../lib/index.js" */
/** @import { Tracker } from "../model/tracker.js" */

/** A formula of more minimal sets than this takes too long to find, and to read. */
const MOST_WAYS = 300;

export class Details {
  #tracker;
  #lane;
  #waiting = staleness(part("missing"));
  /** The location or event; the goal if there is none. @type {string | undefined} */
  #spot;
  /** @type {Element | null} */
  #opener = null;

  /** @param {Tracker} tracker */
  constructor(tracker) {
    this.#tracker = tracker;
    this.#lane = new Lane(tracker.engine);
    tracker.on(["asking"], () => this.#waiting.begin());
    tracker.on(["standings"], () => this.#spot && this.#drawHeading());
    tracker.on(["settled"], () => this.#spot && this.#explain());
    tracker.on(["goal"], () => this.#spot || this.#explain());
    tracker.on(["game"], () => this.#spot && !tracker.game.places.has(this.#spot) && this.close());
    part("close").addEventListener("click", () => this.close());
    this.#select(undefined);
  }

  /** @param {string} [spot] */
  open(spot) {
    this.#opener = document.activeElement;
    part("details").classList.add("open");
    this.#select(spot);
  }

  close() {
    if (!part("details").classList.contains("open")) return;
    if (part("details").contains(document.activeElement))
      /** @type {HTMLElement | null} */ (this.#opener)?.focus();
    part("details").classList.remove("open");
    this.#select(undefined);
  }

  /** @param {string | undefined} spot */
  #select(spot) {
    this.#spot = spot;
    part("areas").querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (spot)
      part("areas")
        .querySelector(`[data-id="${CSS.escape(spot)}"]`)
        ?.setAttribute("aria-current", "true");
    fill(part("missing"), []);
    this.#drawHeading();
    this.#explain();
  }

  #drawHeading() {
    const { game } = this.#tracker;
    const spot = game.places.get(this.#spot ?? "");
    if (!spot) return fill(part("subject"), [el("h2", {}, "The goal")]);
    const standing = this.#tracker.standingOf(spot.id);
    const { word, meaning } = STANDINGS[standing];
    fill(part("subject"), [
      el("small", {}, game.trail(spot.id).join(" › ")),
      el("h2", {}, label(spot)),
      el("p", { "data-standing": standing }, mark(), el("b", {}, word), ` ${meaning}`),
    ]);
  }

  /** Shows each part as it is found. */
  #explain = latest(async (signal) => {
    const missing = part("missing");
    let isFirst = true;
    missing.ariaBusy = "true";
    for await (const each of this.#spot ? this.#aboutSpot(this.#spot, signal) : this.#aboutGoal()) {
      signal.throwIfAborted();
      if (isFirst) fill(missing, []);
      isFirst = false;
      missing.append(each);
      this.#waiting.end();
    }
    signal.throwIfAborted();
    if (isFirst) fill(missing, []);
    this.#waiting.end();
    missing.ariaBusy = String(!this.#spot && !this.#tracker.goal);
  });

  *#aboutGoal() {
    const { goal, trouble } = this.#tracker;
    if (goal && !trouble) yield this.#shortestWay(goal, "You have all that it takes to win.");
  }

  /**
   * @param {string} target
   * @param {AbortSignal} signal
   */
  async *#aboutSpot(target, signal) {
    const [tracker, lane] = [this.#tracker, this.#lane];
    const { game, progress } = tracker;
    const [standing, soFar] = [tracker.standingOf(target), tracker.soFarInPool()];
    if (["reachable", "contested", "done"].includes(standing)) return;

    const least = await attempt(lane.ask({ query: "needs", target, minimum: true, ...soFar }, signal));
    yield this.#shortestWay(least, "Nothing is missing.");
    if (least instanceof NoAnswer) return;
    if (least.size) {
      const ways = await attempt(lane.ask({ query: "formula", target, limit: MOST_WAYS, ...soFar }, signal));
      yield* this.#otherWays(ways);
    }
    if (standing === "trick") {
      const tricks = await tricksFor(target, game.listing.settings, tracker.soFar(), lane, signal);
      yield section(
        "Tricks that get there now",
        el(
          "p",
          { class: "needs" },
          tricks.map((trick) => el("span", { class: "need" }, label(trick))),
        ),
      );
    }
    if (game.isDecided(progress)) {
      const proof = await attempt(lane.ask({ query: "blocked", target, ...soFar }, signal));
      const barriers = proof instanceof NoAnswer ? [] : (proof.blockages[0]?.barriers ?? []);
      const lines = barriers.map(({ file, line, source }) =>
        el("li", {}, el("code", {}, source), el("small", {}, `${file}:${line}`)),
      );
      if (lines.length > 0)
        yield el(
          "details",
          {},
          el("summary", {}, "Where the logic stops you"),
          el("ul", { class: "lines" }, lines),
        );
    }
  }

  /** @param {Reply<"formula"> | NoAnswer} ways */
  *#otherWays(ways) {
    const { game } = this.#tracker;
    const drawn = (/** @type {Formula} */ formula) => el("p", { class: "needs" }, drawFormula(game, formula));
    if (ways instanceof NoAnswer) {
      yield section("Other ways", noAnswer(this.#tracker, ways));
    } else if (ways.tree) {
      yield isOneSet(ways.tree)
        ? el("p", { class: "hint" }, "There is no other way.")
        : section("Every way", drawn(ways.tree));
    } else {
      if (ways.enough) yield section("Some of the ways", drawn(ways.enough.tree));
      yield section("Needed in every way", drawSet(game, ways.always));
    }
  }

  /**
   * @param {Reply<"needs"> | NoAnswer} least
   * @param {string} ifNothing
   */
  #shortestWay(least, ifNothing) {
    const { game, progress } = this.#tracker;
    if (least instanceof NoAnswer) return noAnswer(this.#tracker, least);
    if (least.size) return section("The fewest items missing", drawSet(game, least.sets[0]));
    const ifHopeless = game.isDecided(progress)
      ? "No items that are left to find are enough, under these settings."
      : "No items are sure to be enough. Enter the random values and entrances that you know, under World.";
    return el("p", {}, least.size === 0 ? ifNothing : ifHopeless);
  }
}
