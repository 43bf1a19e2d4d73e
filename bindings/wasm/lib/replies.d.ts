// The fields of each query's reply. `docs/queries.md`, `docs/explanations.md` and `docs/checks.md` say what they mean.

import type { Counts, Placement, QueryName, Seed, Target, Value } from "./requests.js";

export interface Line {
  file: string;
  line: number;
}
export interface SourceLine extends Line {
  source: string;
}
export interface Diagnostic {
  message: string;
  file: string | null;
  line: number | null;
  column: number | null;
  hint: string | null;
}

export interface Declared {
  /** The path. */
  id: string;
  /** The display name, or else the last part of the path. */
  name: string;
  aliases: string[];
  tags: string[];
}
export type Domain =
  | { type: "bool" }
  | { type: "number"; low: number; high: number }
  | { type: "enum" | "item"; values: string[]; names: string[] };
export type Setting = Declared & Domain & { value: Value; trick: boolean };
export interface Item extends Declared {
  kind: "item" | "consumable" | "filler";
  pool: number;
  starting: number;
  matters: boolean;
}
export interface Shuffle extends Declared {
  left: string[];
  right: string[];
  freely: boolean;
}
export interface Listing {
  locations: (Declared & { fixed: string | null })[];
  events: Declared[];
  regions: Declared[];
  nodes: Declared[];
  locks: Declared[];
  items: Item[];
  settings: Setting[];
  presets: (Declared & { settings: Record<string, Value> })[];
  randoms: (Declared & Domain)[];
  shuffles: Shuffle[];
  fingerprint: string;
}

export type Status = "reachable" | "maybe" | "trick" | "visible" | "blocked";

export type Step = { step: number; paid?: Counts } & (
  | { kind: "location" | "event"; name: string; gained: string | null }
  | { kind: "action"; name: string }
  | { kind: "move"; from: string; to: string; lock?: string }
);

export type Reason = { message: string } & (
  | ({ kind: "statement" } & SourceLine)
  | { kind: "item"; location: string; item: string | null }
  | { kind: "random"; random: string; value: Value }
  | { kind: "join"; shuffle: string; from: string; to: string }
);

export interface Generated {
  possible: true;
  format_version: number;
  rado_version: string;
  fingerprint: string;
  seed: Seed;
  /** How a fair draw was made. */
  method?: "rejection" | "swaps";
  settings: Record<string, Value>;
  placement: Placement;
  play: Step[];
}

export interface Violation extends Line {
  kind: "pool" | "restriction" | "requirement" | "not_completable" | "unreachable" | "gamble" | "softlock";
  message: string;
  play?: Step[];
}

export interface Landings {
  locations: Counts;
  spheres: number[];
  unreachable: number;
}

export interface Warning extends Diagnostic {
  kind: string;
  subject: string;
  related: (Line & { message: string })[];
}

export interface Change {
  target: string;
  kind: "location" | "event" | "goal";
  have: Counts;
  placement: Placement;
  through: SourceLine[];
}

export interface Blockage {
  target: Target;
  message: string;
  missing: { item: string; location: string | null }[];
  barriers: SourceLine[];
}

export type Argument = { message: string } & (
  | { kind: "barred" | "overdrawn" }
  | { kind: "crowded" | "starved"; items: Counts; locations: string[] }
  | { kind: "blocked"; blockages: Blockage[] }
  | { kind: "deadlock"; items: string[]; locations: string[] }
);

export interface Chosen extends Line {
  setting: string;
  value: Value;
}

export type Formula =
  | { all: Formula[] }
  | { any: Formula[] }
  | { item: string; count: number }
  | { items: string[]; count: number }
  | ({ rule: string } & Line);

export interface Leg {
  location: string | null;
  item: string | null;
  sphere: number | null;
  uses: Counts;
  spends: Counts;
  route: Step[];
}

interface Solved {
  engine: "varisat" | "none";
}

interface Answers {
  list: Listing;
  generate: Solved & (Generated | { possible: false; seed: Seed; reasons: Reason[] });
  verify: { valid: boolean; completable: boolean; violations: Violation[]; play: Step[] | null };
  required: { locations: string[] };
  reach: { locations: Record<string, Status>; events: Record<string, Status> };
  /** With `minimum` it has `size`, and otherwise `complete`. */
  needs: Solved & { sets: Counts[]; complete?: boolean; size?: number | null };
  where: Solved & { locations: string[] };
  stats: { seed: Seed } & (
    | { possible: false }
    | {
        possible: true;
        count: number;
        by_rejection: number;
        by_swaps: number;
        items: Record<string, Landings>;
      }
  );
  test: { passed: number; failures: (Line & { test: string; message: string; column: number })[] };
  graph: { dot: string | null };
  encode: { format: "dimacs" | "smtlib"; text: string };
  check: { ok: true; warnings: Warning[]; undecided: { kind: string; message: string }[] };
  diff: {
    equivalent: boolean | null;
    easier: Change[];
    harder: Change[];
    added: string[];
    removed: string[];
    maybe_easier: string[];
    maybe_harder: string[];
    same: number;
    /** Why some targets are not settled. The other fields hold all the same. */
    unknown?: string;
  };
  why_not:
    | { possible: true }
    | {
        possible: false;
        reasons: Reason[];
        argument: Argument | null;
        settings: Chosen[];
        remedies: Chosen[];
        maybe_remedies: Chosen[];
      };
  blocked: { reachable: boolean; blockages: Blockage[]; cycle: string | null };
  formula: {
    formula: string | null;
    tree: Formula | null;
    complete: boolean;
    /** Unless `complete`: some of the smallest ways. */
    enough?: { formula: string; tree: Formula };
    always: Counts;
  };
  spoiler: {
    completable: boolean;
    spheres: Placement["items"][];
    unreachable: Placement["items"];
    playthrough: Leg[] | null;
  };
  hints:
    | { completable: false }
    | {
        completable: true;
        locations: Record<string, "required" | "optional" | "useless">;
        items: string[];
        barren: string[];
      };
  contested: { locations: string[] };
}

export type Reply<Q extends QueryName> = Answers[Q] & { micros: number };
/** The request or the logic is bad, or the budget ran out. */
export type Failure = { micros: number } & (
  | { error: string; diagnostics?: Diagnostic[] }
  | { unknown: string }
);
