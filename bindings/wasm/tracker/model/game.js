// A logic under one choice of settings, and what progress amounts to in it.

import { label, scopesAround, spaced } from "./names.js";
import { Renaming } from "./renaming.js";

/** @import { Declared, Domain, Item, Listing, Shuffle, SoFar, Value } from "../../lib/index.js" */
/** @import { Progress } from "./progress.js" */

/**
 * @template {Declared} T
 * @param {T[]} all
 */
const byId = (all) => new Map(all.map((declared) => [declared.id, declared]));

/**
 * The entries that name one of `declared`, with a value that it can take.
 * @param {Map<string, Value>} values
 * @param {(Declared & Domain)[]} declared
 */
function fitting(values, declared) {
  const fits = (/** @type {Domain} */ domain, /** @type {Value} */ value) => {
    if (domain.type === "bool") return typeof value === "boolean";
    if (domain.type === "number")
      return typeof value === "number" && domain.low <= value && value <= domain.high;
    return typeof value === "string" && domain.values.includes(value);
  };
  return declared.flatMap((each) => {
    const value = values.get(each.id);
    return value !== undefined && fits(each, value) ? [/** @type {const} */ ([each.id, value])] : [];
  });
}

export class Game {
  #scopes;
  #fixed;

  /** @param {Listing} listing */
  constructor(listing) {
    this.listing = listing;
    this.items = byId(listing.items);
    this.events = byId(listing.events);
    this.places = byId([...listing.locations, ...listing.events, ...listing.locks]);
    this.renaming = new Renaming(listing);
    this.#scopes = byId([...listing.regions, ...listing.nodes]);
    this.#fixed = new Map(listing.locations.map(({ id, fixed }) => [id, fixed]));
  }

  /** @param {string} id An item or an event. */
  itemLabel(id) {
    const item = this.items.get(id) ?? this.events.get(id);
    return item ? label(item) : id;
  }

  /** @param {string} id A region or a node. */
  scopeLabel(id) {
    const scope = this.#scopes.get(id);
    return scope ? label(scope) : spaced(id.slice(id.lastIndexOf(".") + 1));
  }

  /**
   * The labels of the scopes around a path.
   * @param {string} id
   */
  trail(id) {
    return scopesAround(id).map((scope) => this.scopeLabel(scope));
  }

  /**
   * The presets and settings to ask with. They are the same in every game of a logic.
   * @param {Progress} progress
   */
  choice({ presets, settings }) {
    return {
      presets: [...presets].filter((id) => this.listing.presets.some((preset) => preset.id === id)),
      settings: Object.fromEntries(fitting(settings, this.listing.settings)),
    };
  }

  /**
   * What ticking a location yields, if that is known.
   * @param {Progress} progress
   * @param {string} location
   */
  contentOf(progress, location) {
    return this.#fixed.get(location) ?? progress.contents.get(location);
  }

  /**
   * For each item: the copies held besides the starting ones, those of them that came with ticks, and the range
   * that the player can move the count in.
   * @param {Progress} progress
   */
  holdings(progress) {
    const counts = new Map(this.listing.items.map(({ id, pool }) => [id, { ticked: 0, most: pool }]));
    for (const location of progress.ticked) {
      const count = this.places.has(location) && counts.get(this.contentOf(progress, location) ?? "");
      if (!count) continue;
      count.ticked += 1;
      if (this.#fixed.get(location)) count.most += 1;
    }
    const holding = (/** @type {Item} */ { id, kind }) => {
      const { ticked, most } = /** @type {{ ticked: number, most: number }} */ (counts.get(id));
      const least = kind === "consumable" ? 0 : Math.min(ticked, most);
      const held = Math.max(least, Math.min(ticked + (progress.found.get(id) ?? 0), most));
      return /** @type {const} */ ([id, { held, ticked, least, most }]);
    };
    return new Map(this.listing.items.map(holding));
  }

  /**
   * The known joins of a shuffle, from left end to right end. A free pairing is there both ways.
   * @param {Progress} progress
   * @param {Shuffle} shuffle
   */
  joins(progress, { id, left, right, freely }) {
    /** @type {Map<string, string>} */
    const joins = new Map();
    const [lefts, rights] = [new Set(left), new Set(right)];
    for (const [shuffle, from, to] of progress.joins) {
      if (shuffle !== id || !lefts.has(from) || !rights.has(to) || (freely && from === to)) continue;
      for (const [a, b] of freely
        ? [
            [from, to],
            [to, from],
          ]
        : [[from, to]]) {
        joins.set(a, b);
        lefts.delete(a);
        rights.delete(b);
      }
    }
    return joins;
  }

  /** @param {Progress} progress */
  randoms(progress) {
    return new Map(fitting(progress.randoms, this.listing.randoms));
  }

  /**
   * Whether every random and entrance is known.
   * @param {Progress} progress
   */
  isDecided(progress) {
    const { randoms, shuffles } = this.listing;
    const isJoined = (/** @type {Shuffle} */ shuffle) =>
      this.joins(progress, shuffle).size === shuffle.left.length;
    return this.randoms(progress).size === randoms.length && shuffles.every(isJoined);
  }

  /**
   * The fields that tell the engine of this progress. What a played seed hides stays hidden from it.
   * @param {Progress} progress
   * @returns {SoFar}
   */
  soFar(progress) {
    const done = [...progress.ticked].filter((id) => this.places.has(id));
    const items = [...this.holdings(progress)]
      .filter(([, { held }]) => held > 0)
      .map(([id, { held }]) => [id, held]);
    const events = done.filter((id) => this.events.has(id)).map((id) => [id, 1]);
    const shuffles = this.listing.shuffles.map((each) => [
      each.id,
      Object.fromEntries(this.joins(progress, each)),
    ]);
    return {
      ...this.choice(progress),
      have: Object.fromEntries([...items, ...events]),
      done,
      placement: {
        random: Object.fromEntries(this.randoms(progress)),
        shuffles: Object.fromEntries(shuffles),
      },
    };
  }

  /**
   * The same, for asking what is missing. The engine looks for that in the pool less all that is held, so a held copy
   * that was never in the pool would hide one that is. Such a copy is put back, for the engine to collect again.
   * @param {Progress} progress
   * @returns {SoFar}
   */
  soFarInPool(progress) {
    const soFar = this.soFar(progress);
    const have = new Map(Object.entries(soFar.have ?? {}));
    const putBack = (/** @type {string} */ location) => {
      const item = this.items.get(this.#fixed.get(location) ?? "");
      const held = (item?.pool && have.get(item.id)) || 0;
      if (item && held > 0) have.set(item.id, held - 1);
      return held > 0;
    };
    const done = soFar.done?.filter((location) => !putBack(location));
    return { ...soFar, done, have: Object.fromEntries(have) };
  }
}
