// A worker and its queue. Quick and slow questions go down different lanes, so that one never waits for the other.

import { unpacker } from "../../lib/packed.js";

/** @import { Failure, QueryName, Reply, Request } from "../../lib/index.js" */
/** @typedef {{ module: WebAssembly.Module, source: import("../../lib/instance.js").Source }} Engine */
/** @typedef {{ request: string, settle: (reply: any) => void }} Job */

/** WebAssembly cannot be interrupted, and a new worker must load the logic again. So an unwanted job gets this long. */
const GRACE_MS = 700;

/** A question has no answer. */
export class NoAnswer extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super("error" in failure ? failure.error : failure.unknown);
    /** Whether it is not known, as opposed to a bad question. */
    this.isUnknown = "unknown" in failure;
  }
}

export class Lane {
  #engine;
  /** @type {Worker | undefined} */
  #worker;
  /** The first one is running. @type {Job[]} */
  #jobs = [];
  #unpack = unpacker();

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /**
   * Rejects with `NoAnswer`, or with the signal's reason once the answer is no longer wanted.
   * @template {QueryName} Q
   * @param {Request<Q>} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<Reply<Q>>}
   */
  async ask(request, signal) {
    signal?.throwIfAborted();
    const reply = await new Promise((settle) => {
      const job = { request: JSON.stringify(request), settle };
      signal?.addEventListener("abort", () => this.#abandon(job));
      if (this.#jobs.push(job) === 1) this.#start();
    });
    signal?.throwIfAborted();
    if ("error" in reply || "unknown" in reply) throw new NoAnswer(reply);
    return reply;
  }

  #start() {
    if (!this.#worker) {
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#finish(this.#unpack(data));
      this.#worker.onerror = ({ message }) => this.#restart(message || "the engine did not start");
      this.#worker.postMessage(this.#engine);
    }
    this.#worker.postMessage(this.#jobs[0].request);
  }

  /** @param {unknown} reply */
  #finish(reply) {
    this.#jobs.shift()?.settle(reply);
    if (this.#jobs.length > 0) this.#start();
  }

  /** @param {string} why */
  #restart(why) {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish({ unknown: why });
  }

  /** @param {Job} job */
  #abandon(job) {
    const position = this.#jobs.indexOf(job);
    if (position > 0) this.#jobs.splice(position, 1)[0].settle(null);
    if (position === 0) setTimeout(() => this.#jobs[0] === job && this.#restart("cancelled"), GRACE_MS);
  }
}

/**
 * Waits for work, which ends quietly if the signal stops it.
 * @param {AbortSignal} signal
 * @param {Promise<void>} work
 */
export function unlessAborted(signal, work) {
  return work.catch((error) => {
    if (error !== signal.reason) throw error;
  });
}

/**
 * Makes a task of which only the latest run matters: starting it again aborts the run before.
 * @template {unknown[]} Arguments
 * @param {(signal: AbortSignal, ...rest: Arguments) => Promise<void>} task
 */
export function latest(task) {
  let running = new AbortController();
  return (/** @type {Arguments} */ ...rest) => {
    running.abort();
    running = new AbortController();
    return unlessAborted(running.signal, task(running.signal, ...rest));
  };
}

/**
 * The answer, or why there is none.
 * @template T
 * @param {Promise<T>} asked
 * @returns {Promise<T | NoAnswer>}
 */
export function attempt(asked) {
  return asked.catch((error) => {
    if (error instanceof NoAnswer) return error;
    throw error;
  });
}
