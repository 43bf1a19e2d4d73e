// The fields of each query's request. `docs/queries.md` says what they mean.

export type Value = boolean | number | string;
/** Numbers from 2^53 are written as text. */
export type Seed = number | string;
/** Copies by item. */
export type Counts = Record<string, number>;
/** A location, an event, a node, `"goal"`, or the sight of what a location holds. */
export type Target = string | { view: string };

export interface Placement {
  /** By location; `null` is the filler, or nothing. */
  items: Record<string, string | null>;
  random: Record<string, Value>;
  /** By shuffle, the right end that each left end is joined to. */
  shuffles: Record<string, Record<string, string>>;
}

/** What every request takes. */
export interface Common {
  presets?: string[];
  /** Applied after the presets. */
  settings?: Record<string, Value>;
  placement?: Partial<Placement>;
  /** After this long the answer is unknown. The default is 60,000. */
  budget_ms?: number;
  /** Sends `generate`, `where` or `needs` to the solver, with no shortcut. */
  engine?: "varisat";
}

/** A game in progress. */
export interface SoFar extends Common {
  /** The items and events held now, besides the starting items. */
  have?: Counts;
  /** Locations, events and named locks that are collected or open. They yield nothing more. */
  done?: string[];
  /** Locations and events to leave alone. */
  skip?: string[];
  /** The node to start from. */
  at?: string;
}

export interface Requests {
  list: Common;
  generate: Common & { seed?: Seed; fair?: boolean };
  verify: Common;
  required: Common;
  reach: SoFar;
  needs: SoFar & { target: Target; limit?: number; minimum?: boolean };
  where: Common & { item: string; assume?: boolean; have?: Counts };
  stats: Common & { seed?: Seed; count?: number; fair?: boolean; items?: string[] };
  test: Common & { text: string; file?: string };
  graph: Common & { of?: "world" | "playthrough"; region?: string; depth?: number };
  encode: Common & { format?: "dimacs" | "smtlib" };
  check: Common & { combinations?: number };
  diff: Common & { files?: Record<string, string>; overrides?: string; new_settings?: Record<string, Value> };
  why_not: Common;
  blocked: SoFar & { target?: Target };
  formula: SoFar & { target?: Target; region?: string; limit?: number };
  spoiler: Common;
  hints: Common;
  contested: SoFar;
}

export type QueryName = keyof Requests;
export type Request<Q extends QueryName = QueryName> = { query: Q } & Requests[Q];
