// Times requests through the package's public API.
//
//     node driver.js MODULE LOGIC...
//
// For each input line `REPEATS REQUEST`, it writes the least nanoseconds that one call took, a space, and the reply.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { load } from "../lib/node.js";

const [module, ...names] = process.argv.slice(2);
const logic = await load(names, { wasm: readFileSync(module) });
for await (const line of createInterface({ input: process.stdin })) {
  const space = line.indexOf(" ");
  const request = JSON.parse(line.slice(space));
  let [least, reply] = [Infinity, {}];
  for (let left = Number(line.slice(0, space)); left > 0; left--) {
    const began = performance.now();
    reply = logic.query(request);
    least = Math.min(least, performance.now() - began);
  }
  console.log(Math.round(least * 1e6), JSON.stringify(reply));
}
