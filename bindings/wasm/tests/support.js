// What the tests and the benchmark share: `rado tracker`, a plain file host, and Chromium.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
export const ROOT = resolve(PACKAGE, "../..");
export const RADO = resolve(ROOT, process.env.RADO ?? "target/release/rado");

export const scratch = mkdtempSync(join(tmpdir(), "rado-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** @param {string[]} words */
export function rado(...words) {
  return execFileSync(RADO, words, { cwd: scratch, encoding: "utf8" });
}

/** Serves the scratch folder under a long path, and knows no media type for WebAssembly or JSON. */
export async function startHost() {
  const prefix = "/~someone/a%20folder/";
  /** @type {Record<string, string>} */
  const types = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
  };
  const server = createServer(({ url = "" }, response) => {
    const file = join(scratch, url.slice(prefix.length).replace(/\/$/, "/index.html"));
    if (!url.startsWith(prefix) || !existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": types[extname(file)] ?? "text/plain" }).end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${prefix}`;
}

/** The browser that `CHROMIUM` names, or else the one on the PATH, or else Playwright's own. */
export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
}
