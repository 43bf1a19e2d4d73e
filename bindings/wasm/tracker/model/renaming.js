// Carrying progress over to a logic that has changed. A path that is gone is followed through an `aka`, or else by its
// display name, if that was and is the only one of its kind.

/** @import { Declared, Listing } from "../../lib/index.js" */
/** @import { Progress, Saved } from "./progress.js" */

/** @param {Listing} listing */
function kindsIn({ presets, settings, items, locations, events, locks, randoms, shuffles, nodes }) {
  const places = [...locations, ...events, ...locks];
  return {
    preset: presets,
    setting: settings,
    item: items,
    place: places,
    random: randoms,
    shuffle: shuffles,
    node: nodes,
  };
}

/** @typedef {keyof ReturnType<typeof kindsIn>} Kind */

/**
 * The progress with each path replaced.
 * @param {Progress} progress
 * @param {(kind: Kind, id: string) => string} replace
 * @returns {Progress}
 */
function mapPaths({ presets, settings, found, ticked, randoms, joins, seed, contents }, replace) {
  /** @type {<T>(kind: Kind, table: Map<string, T>) => Map<string, T>} */
  const keys = (kind, table) => new Map([...table].map(([id, value]) => [replace(kind, id), value]));
  return {
    presets: new Set([...presets].map((id) => replace("preset", id))),
    settings: keys("setting", settings),
    found: keys("item", found),
    ticked: new Set([...ticked].map((id) => replace("place", id))),
    randoms: keys("random", randoms),
    joins: joins.map(([id, from, to]) => [
      replace("shuffle", id),
      replace("node", from),
      replace("node", to),
    ]),
    seed,
    contents: new Map([...contents].map(([id, item]) => [replace("place", id), replace("item", item)])),
  };
}

export class Renaming {
  /** Each table's keys are a kind, a space, and a path or name. @type {Map<string, Declared>} */
  #byPath = new Map();
  /** `null` where several share the name. @type {Map<string, Declared | null>} */
  #byName = new Map();

  /** @param {Listing} listing */
  constructor(listing) {
    for (const [kind, all] of Object.entries(kindsIn(listing))) {
      for (const declared of all) {
        for (const path of [declared.id, ...declared.aliases]) this.#byPath.set(`${kind} ${path}`, declared);
        const name = `${kind} ${declared.name}`;
        this.#byName.set(name, this.#byName.has(name) ? null : declared);
      }
    }
  }

  /**
   * The display names to save with this progress.
   * @param {Progress} progress
   */
  namesIn(progress) {
    /** @type {Saved["names"]} */
    const names = new Map();
    mapPaths(progress, (kind, id) => {
      const name = this.#byPath.get(`${kind} ${id}`)?.name;
      if (name !== undefined && this.#byName.get(`${kind} ${name}`)) names.set(`${kind} ${id}`, name);
      return id;
    });
    return names;
  }

  /**
   * The saved progress in this logic's paths, and those of its paths that nothing here matches.
   * @param {Saved} saved
   */
  follow({ progress, names }) {
    /** @type {Set<string>} */
    const unmatched = new Set();
    const followed = mapPaths(progress, (kind, id) => {
      const name = names.get(`${kind} ${id}`);
      const match = this.#byPath.get(`${kind} ${id}`) ?? (name && this.#byName.get(`${kind} ${name}`));
      if (!match) unmatched.add(id);
      return match ? match.id : id;
    });
    return { progress: followed, unmatched };
  }
}
