// The page's state: progress, the game that it is in, and the engine's latest answers. Views read it and listen to it.

import { attempt, Lane, latest, NoAnswer } from "../engine/lane.js";
import { Game } from "./game.js";
import { newGame } from "./progress.js";

/** @import { Reply, SoFar, Status, Value } from "../../lib/index.js" */
/** @import { Engine } from "../engine/lane.js" */
/** @import { Progress, Saved } from "./progress.js" */
/** @typedef {{ presets: string[], settings: Record<string, Value> }} Choice */
/** @typedef {Status | "contested" | "done" | "unknown"} Standing */
/**
 * @typedef {"edit" | "asking" | "progress" | "game" | "standings" | "settled" | "goal"} Happening
 * - `edit`: the progress was changed in this window.
 * - `asking`: the engine has a new question, until `settled`.
 * - `progress`: it is time to draw the changed progress.
 * - `game`: the settings gave another game.
 * - `standings`, `goal`: those may have changed.
 */

const MOST_UNDONE = 200;
/** A click waits this long for the engine, so that it and its answer are drawn in one frame and not two. */
const JOINT_DRAWING_MS = 30;
const BUDGET_MS = { usual: 5_000, patient: 60_000 };

export class Tracker {
  /** Why the locations have no status. @type {NoAnswer | undefined} */
  trouble;
  /** One smallest set of items that wins. @type {Reply<"needs"> | NoAnswer | undefined} */
  goal;
  /** @type {Set<string> | NoAnswer} */
  contested = new Set();
  /** How long a question may take. */
  budget = BUDGET_MS.usual;

  /** @type {Reply<"reach"> | undefined} */
  #reach;
  /** @type {Progress[]} */
  #history = [];
  #listeners = new EventTarget();
  #lanes;
  #compiled;
  #usualBudget = BUDGET_MS.usual;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #drawing;

  /**
   * @param {Engine} engine
   * @param {Choice} first The presets and settings that the site starts with.
   */
  static async start(engine, first) {
    const lane = new Lane(engine);
    return new Tracker(engine, lane, first, new Game(await lane.ask({ query: "list", ...first })));
  }

  /**
   * @param {Engine} engine
   * @param {Lane} quick
   * @param {Choice} first
   * @param {Game} game
   */
  constructor(engine, quick, first, game) {
    this.engine = engine;
    this.first = first;
    this.game = game;
    this.progress = newGame(first.presets, Object.entries(first.settings));
    this.#lanes = { quick, goal: new Lane(engine), keys: new Lane(engine) };
    this.#compiled = JSON.stringify(game.choice(this.progress));
  }

  /**
   * @param {Happening[]} happenings
   * @param {() => void} listener
   */
  on(happenings, listener) {
    for (const happening of happenings) this.#listeners.addEventListener(happening, listener);
  }

  /** @param {Happening[]} happenings */
  #tell(...happenings) {
    for (const happening of happenings) this.#listeners.dispatchEvent(new Event(happening));
  }

  /**
   * Changes the progress, in a step that can be undone.
   * @param {(draft: Progress) => void} edit
   */
  change(edit) {
    const draft = structuredClone(this.progress);
    edit(draft);
    this.#history = [...this.#history.slice(1 - MOST_UNDONE), this.progress];
    this.#enter(draft, "edit");
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  undo() {
    const earlier = this.#history.pop();
    if (earlier) this.#enter(earlier, "edit");
  }

  /**
   * Takes over progress that was made elsewhere, which there is no undoing here.
   * @param {Progress} progress
   */
  resume(progress) {
    this.#history = [];
    this.#enter(progress);
  }

  /**
   * Saved progress in this logic's paths, and the paths that match nothing if the logic has changed.
   * @param {Saved} saved
   */
  async translate(saved) {
    if (saved.fingerprint === this.game.listing.fingerprint)
      return { progress: saved.progress, unmatched: [] };
    // Which places there are depends on the settings, so those are followed first.
    const choice = this.game.choice(this.game.renaming.follow(saved).progress);
    const listing = await attempt(this.#lanes.quick.ask({ query: "list", ...choice }));
    const { progress, unmatched } = (
      listing instanceof NoAnswer ? this.game : new Game(listing)
    ).renaming.follow(saved);
    return { progress, unmatched: [...unmatched] };
  }

  get canThinkLonger() {
    return this.budget < BUDGET_MS.patient;
  }

  /** Asks everything again with a larger budget, until the next change. If the statuses needed it, it is for good. */
  thinkLonger() {
    this.budget = BUDGET_MS.patient;
    if (this.trouble) this.#usualBudget = this.budget;
    this.#refresh();
  }

  /** @returns {SoFar} */
  soFar() {
    return { ...this.game.soFar(this.progress), budget_ms: this.budget };
  }

  /** @returns {SoFar} */
  soFarInPool() {
    return { ...this.game.soFarInPool(this.progress), budget_ms: this.budget };
  }

  /**
   * @param {string} id A location or an event.
   * @returns {Standing}
   */
  standingOf(id) {
    if (this.progress.ticked.has(id)) return "done";
    const status = this.#reach?.[this.game.events.has(id) ? "events" : "locations"][id] ?? "unknown";
    return status === "reachable" && this.contested instanceof Set && this.contested.has(id)
      ? "contested"
      : status;
  }

  /**
   * @param {Progress} progress
   * @param {Happening[]} also
   */
  #enter(progress, ...also) {
    this.progress = progress;
    this.budget = this.#usualBudget;
    this.#refresh();
    this.#tell(...also);
  }

  #draw() {
    clearTimeout(this.#drawing);
    this.#drawing = undefined;
    this.#tell("progress", "standings");
  }

  #refresh = latest(async (signal) => {
    const asked = attempt(this.#askReach(signal));
    this.#tell("asking");
    this.#drawing ??= setTimeout(() => this.#draw(), JOINT_DRAWING_MS);
    const reach = await asked;
    [this.#reach, this.trouble] = reach instanceof NoAnswer ? [undefined, reach] : [reach, undefined];
    this.#draw();
    this.#tell("settled");
    if (this.trouble) {
      this.goal = this.trouble;
      return this.#tell("goal");
    }
    // The answer is painted before anything else competes for the processor.
    await new Promise((resume) => setTimeout(resume, 50));
    await Promise.all([this.#askGoal(signal), this.#askContested(signal)]);
  });

  /** @param {AbortSignal} signal */
  async #askReach(signal) {
    const choice = this.game.choice(this.progress);
    if (JSON.stringify(choice) !== this.#compiled) {
      this.game = new Game(await this.#lanes.quick.ask({ query: "list", ...choice }, signal));
      [this.#compiled, this.#reach, this.goal] = [JSON.stringify(choice), undefined, undefined];
      this.contested = new Set();
      this.#tell("game", "goal");
    }
    return this.#lanes.quick.ask({ query: "reach", ...this.soFar() }, signal);
  }

  /** @param {AbortSignal} signal */
  async #askGoal(signal) {
    this.goal = await attempt(
      this.#lanes.goal.ask({ query: "needs", target: "goal", minimum: true, ...this.soFarInPool() }, signal),
    );
    this.#tell("goal");
  }

  /** @param {AbortSignal} signal */
  async #askContested(signal) {
    if (!this.game.listing.items.some((item) => item.kind === "consumable")) return;
    const reply = await attempt(this.#lanes.keys.ask({ query: "contested", ...this.soFar() }, signal));
    this.contested = reply instanceof NoAnswer ? reply : new Set(reply.locations);
    this.#tell("standings");
  }
}
