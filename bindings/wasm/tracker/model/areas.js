// Sorting locations and items under headings.

import { folded, hasDisplayName, label, scopesAround, spaced } from "./names.js";

/** @import { Declared, Item } from "../../lib/index.js" */
/** @import { Game } from "./game.js" */
/** @typedef {{ id: string, label: string, isEvent: boolean, searched: string }} Spot */
/** @typedef {{ title: string, within: string[], spots: Spot[] }} Area */

/**
 * Whether a scope is better listed as its parts: it is long and they are not tiny, or it is very long.
 * @param {number} locations
 * @param {number} parts
 */
function isSplit(locations, parts) {
  return locations > 200 || (locations > 64 && locations >= 5 * parts);
}

/**
 * @template T
 * @param {T[]} all
 * @param {(each: T) => string} keyOf
 */
function grouped(all, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const each of all) {
    const key = keyOf(each);
    if (!groups.get(key)?.push(each)) groups.set(key, [each]);
  }
  return groups;
}

/**
 * The locations and events, by region or node.
 * @param {Game} game
 * @returns {Area[]}
 */
export function areasOf(game) {
  const { locations, events } = game.listing;
  const steps = locations.flatMap(({ id }) =>
    scopesAround(id).map((scope, depth, all) => ({ scope, part: all[depth + 1] })),
  );
  const inside = [...grouped(steps, ({ scope }) => scope)];
  const split = new Set(
    inside
      .filter(([, all]) => isSplit(all.length, new Set(all.map(({ part }) => part)).size))
      .map(([scope]) => scope),
  );
  const areaOf = (/** @type {Declared} */ { id }) => {
    const scopes = scopesAround(id);
    return scopes.find((scope) => !split.has(scope)) ?? scopes.at(-1) ?? "";
  };
  const groups = grouped([...locations, ...events], areaOf);
  return [...groups].map(([scope, members]) => {
    const title = scope ? game.scopeLabel(scope) : groups.size > 1 ? "Anywhere" : "Locations";
    const depth = scope ? scopesAround(scope).length + 1 : 0;
    const namesakes = grouped(members, label);
    const spot = (/** @type {Declared} */ declared) => {
      const [trail, name] = [game.trail(declared.id), label(declared)];
      const standsAlone = hasDisplayName(declared) && namesakes.get(name)?.length === 1;
      return {
        id: declared.id,
        label: standsAlone ? without(title, name) : [...trail.slice(depth), name].join(" · "),
        isEvent: game.events.has(declared.id),
        searched: [...trail, name, declared.id, ...declared.aliases, ...declared.tags].map(folded).join(" "),
      };
    };
    return { title, within: game.trail(scope), spots: members.map(spot) };
  });
}

/**
 * "Desert Palace - Torch" as "Torch", under the heading "Desert Palace".
 * @param {string} title
 * @param {string} name
 */
function without(title, name) {
  return (name.startsWith(title) && name.slice(title.length).match(/^\s*[-–:/]\s*(.+)/)?.[1]) || name;
}

/**
 * The items that a player can find, by their first tag and outermost scope. Those that open nothing come last.
 * @param {Game} game
 */
export function shelvesOf(game) {
  const findable = game.listing.items.filter((item) => item.pool > 0 || item.kind === "consumable");
  const headingOf = (/** @type {Item} */ { id, tags }) =>
    [...game.trail(id).slice(0, 1), ...tags.slice(0, 1).map(spaced)].join(" · ");
  const shelves = [
    ...grouped(
      findable.filter((item) => item.matters),
      headingOf,
    ),
  ].map(([title, items]) => {
    // "Small Key (Desert Palace)" is "Desert Palace" on a shelf of nothing but small keys.
    const parts = items.map((item) => label(item).match(/^(.+) \((.+)\)$/));
    const isOneKind =
      title !== "" && items.length > 1 && parts.every((part) => part && part[1] === parts[0]?.[1]);
    const tiles = items.map((item, index) => ({
      item,
      label: (isOneKind && parts[index]?.[2]) || label(item),
    }));
    return { title, tiles, isIdle: false };
  });
  const idle = findable.filter((item) => !item.matters).map((item) => ({ item, label: label(item) }));
  shelves.sort((a, b) => Number(a.title !== "") - Number(b.title !== ""));
  return idle.length > 0
    ? [...shelves, { title: "Items that open nothing", tiles: idle, isIdle: true }]
    : shelves;
}
