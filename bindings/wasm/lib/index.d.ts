import type { Diagnostic, Failure, Reply } from "./replies.js";
import type { QueryName, Request, Requests } from "./requests.js";

export type * from "./replies.js";
export type * from "./requests.js";

export interface Options {
  /** The module's bytes, for where `rado.wasm` cannot be found beside the package's scripts. */
  wasm?: BufferSource;
}

export interface LoadOptions extends Options {
  /** Texts by path, which are then the only files. Without them, Node reads the disk. */
  files?: Record<string, string>;
}

/** Loads files, or shipped logics by name, in this order. It rejects with a {@link RadoError}. */
export function load(names: string | string[], options?: LoadOptions): Promise<Logic>;

/** The logics that can be loaded by name. */
export function shippedLogics(options?: Options): Promise<{ name: string; about: string }[]>;

/** A query as a method. It throws a {@link RadoError} or an {@link UnknownError} where it has no answer. */
type Method<Q extends QueryName> =
  Record<never, never> extends Requests[Q]
    ? (fields?: Requests[Q]) => Reply<Q>
    : (fields: Requests[Q]) => Reply<Q>;

/** A loaded logic. Its methods block until they have an answer, and its memory goes when it is collected. */
export type Logic = { [Q in QueryName as Q extends "why_not" ? "whyNot" : Q]: Method<Q> } & {
  /** A hash of the logic's words and signs. */
  readonly fingerprint: string;
  /** Takes and returns what `rado query` does, so a failure is a reply. */
  query<Q extends QueryName>(request: Request<Q>): Reply<Q> | Failure;
  /** The same as JSON text, which saves time where a reply is only passed on. */
  queryJson(request: string): string;
};

/** The logic or the request is bad. */
export class RadoError extends Error {
  /** The errors in the logic, if that is at fault. */
  readonly diagnostics: Diagnostic[];
}

/** The budget ran out. It never stands for a yes or a no. */
export class UnknownError extends Error {}
