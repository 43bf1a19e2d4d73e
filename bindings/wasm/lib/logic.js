// The package's API, for any host.

import { Instance, instantiate } from "./instance.js";
import { unpacker } from "./packed.js";

/** @import * as Api from "./index.js" */

/** @type {Record<Exclude<keyof Api.Logic, "fingerprint" | "query" | "queryJson">, Api.QueryName>} */
const METHODS = {
  list: "list",
  generate: "generate",
  verify: "verify",
  required: "required",
  reach: "reach",
  needs: "needs",
  where: "where",
  stats: "stats",
  test: "test",
  graph: "graph",
  encode: "encode",
  check: "check",
  diff: "diff",
  whyNot: "why_not",
  blocked: "blocked",
  formula: "formula",
  spoiler: "spoiler",
  hints: "hints",
  contested: "contested",
};

export class RadoError extends Error {
  name = "RadoError";

  /** @param {{ error: string, diagnostics?: Api.Diagnostic[] }} reply */
  constructor({ error, diagnostics = [] }) {
    super(error);
    this.diagnostics = diagnostics;
  }
}

export class UnknownError extends Error {
  name = "UnknownError";
}

/** @param {any} reply */
function answerIn(reply) {
  if ("error" in reply) throw new RadoError(reply);
  // `diff` says what it has settled beside what it has not.
  if ("unknown" in reply && !("equivalent" in reply)) throw new UnknownError(reply.unknown);
  return reply;
}

/** @param {Instance} instance */
function logicOf(instance) {
  const unpack = unpacker();
  const ask = (/** @type {object} */ request) => unpack(instance.askPacked(JSON.stringify(request)));
  const methods = Object.entries(METHODS).map(([method, query]) => [
    method,
    (fields = {}) => answerIn(ask({ ...fields, query })),
  ]);
  return /** @type {Api.Logic} */ ({
    ...Object.fromEntries(methods),
    fingerprint: answerIn(JSON.parse(instance.loaded)).fingerprint,
    query: ask,
    queryJson: (request) => instance.ask(request),
  });
}

/**
 * @param {() => Promise<BufferSource>} readModule
 * @param {import("./instance.js").ReadFile} [readFile]
 * @returns {Pick<typeof Api, "load" | "shippedLogics">}
 */
export function apiFor(readModule, readFile) {
  /** @type {WebAssembly.Module | undefined} */
  let compiled;
  const compile = async (/** @type {BufferSource | undefined} */ wasm) => {
    compiled ??= await WebAssembly.compile(wasm ?? (await readModule()));
    return compiled;
  };
  return {
    async load(names, { files = readFile ? undefined : {}, wasm } = {}) {
      // The module knows one separator, which Windows takes too.
      const portable = (/** @type {string} */ name) => (files ? name : String(name).replaceAll("\\", "/"));
      return logicOf(
        new Instance(await compile(wasm), { names: [names].flat().map(portable), files }, readFile),
      );
    },
    shippedLogics: async ({ wasm } = {}) => JSON.parse(instantiate(await compile(wasm))("logics")),
  };
}
