// The package in Node, where logics can be read from the disk.

import { readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";

import { apiFor } from "./logic.js";

/** The limit on a logic's file. It is checked here too, so that a huge one is never read. */
const MOST_MIB = 32;

/** @param {string} path */
function readLogicFile(path) {
  const about = statSync(path, { throwIfNoEntry: false });
  // To the module, a folder is no file of that name, so it goes on to try `main.rado` in it.
  if (!about || about.isDirectory())
    throw Object.assign(new Error("there is no such file"), { code: "ENOENT" });
  if (!about.isFile()) throw new Error("it is a device or a pipe, not a file");
  if (about.size > MOST_MIB << 20) throw new Error(`it is larger than ${MOST_MIB} MiB`);
  return readFileSync(path);
}

export { RadoError, UnknownError } from "./logic.js";
export const { load, shippedLogics } = apiFor(
  () => readFile(new URL("rado.wasm", import.meta.url)),
  readLogicFile,
);
