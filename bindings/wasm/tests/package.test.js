// The packed tarball, installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch, PACKAGE, ROOT, scratch, startHost } from "./support.js";

/** @import * as Api from "../lib/index.js" */

const tarball = execFileSync("npm", ["pack", "--silent", "--ignore-scripts", PACKAGE], {
  cwd: scratch,
  encoding: "utf8",
});
writeFileSync(join(scratch, "package.json"), '{"type": "module"}');
execFileSync("npm", ["install", "--silent", "--offline", "--no-audit", `./${tarball.trim()}`], {
  cwd: scratch,
});
writeFileSync(join(scratch, "user.js"), 'export * from "rado";');
/** @type {typeof Api} */
const { load, shippedLogics, RadoError, UnknownError } = await import(
  pathToFileURL(join(scratch, "user.js")).href
);

const GOLDEN = join(ROOT, "tests/cli/golden");
const golden = (/** @type {string} */ name) => JSON.parse(readFileSync(join(GOLDEN, `${name}.json`), "utf8"));
const fromText = (/** @type {string} */ text) => load("game.rado", { files: { "game.rado": text } });

test("the shipped logics give the golden seeds", async () => {
  const names = readdirSync(GOLDEN).map((file) => basename(file, ".json"));
  const teaching = (await shippedLogics())
    .map(({ name }) => name)
    .filter((name) => names.includes(basename(name)));
  assert.ok(teaching.length >= 3);
  for (const name of teaching.filter((each) => each !== "teaching/island-remix")) {
    const { seed, placement } = golden(basename(name));
    const reply = (await load(name)).generate({ seed });
    assert.deepEqual(reply.possible && reply.placement, placement, name);
  }
});

test("the example in the docs prints what they say", () => {
  const [, code, output] =
    /```js\n(.*?)```.*?```text\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/wasm.md"), "utf8")) ?? [];
  writeFileSync(join(scratch, "example.js"), code);
  assert.equal(execFileSync("node", ["example.js"], { cwd: scratch, encoding: "utf8" }), output);
});

test("it runs in a browser", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  writeFileSync(join(scratch, "blank.html"), "<!doctype html>");
  const page = await browser.newPage();
  await page.goto(`${await startHost()}blank.html`);
  const { seed, placement } = golden("town");
  const generate = `import("./node_modules/rado/lib/browser.js").then(({ load }) => load("teaching/town"))
    .then((logic) => logic.generate({ seed: ${JSON.stringify(seed)} }).placement)`;
  assert.deepEqual(await page.evaluate(generate), placement);
});

test("it reads files, folders and includes from the disk", async () => {
  writeFileSync(join(scratch, "more.rado"), Buffer.from("\ufeffstart with Rope", "utf16le"));
  const logic = await load([join(PACKAGE, "tests/fixtures/markup"), join(scratch, "more.rado")]);
  assert.equal(logic.reach().locations["Yard.Roof"], "reachable");
  await assert.rejects(load("altp"), /did you mean the shipped logic `alttp`/);
  await assert.rejects(fromText('include "more.rado"'), /not among the files given/);
});

test("errors are thrown by methods and returned by query", async () => {
  await assert.rejects(fromText("item Lamp\ngoal Lump"), (error) => {
    assert.ok(error instanceof RadoError);
    assert.deepEqual([error.diagnostics[0].line, error.diagnostics[0].hint], [2, "did you mean `Lamp`?"]);
    return true;
  });
  const logic = await load("teaching/town");
  assert.throws(() => logic.where({ item: "Ore" }), RadoError);
  assert.ok("error" in logic.query({ query: "where", item: "Ore" }));
  assert.notEqual(logic.generate().seed, logic.generate().seed);
});

test("reach is the same as an object and as text, whatever was asked before", async () => {
  const logic =
    await fromText(`setting wide: bool = false  trick leap  random coin: bool  item Rope  location Well
    if wide { location Attic  event Rang }  location __proto__ needs coin  event Won needs Rope
    location Roof needs leap  location Spire needs Rope  view Spire  goal true`);
  const seen = new Set();
  for (const fields of [{}, { have: { Rope: 1 } }, { settings: { wide: true } }, { at: "Nowhere" }, {}, {}]) {
    const request = /** @type {Api.Request<"reach">} */ ({ query: "reach", ...fields });
    const [reply, expected] = [logic.query(request), JSON.parse(logic.queryJson(JSON.stringify(request)))];
    assert.deepEqual(reply, { ...expected, micros: reply.micros });
    if (!("locations" in reply)) continue;
    assert.deepEqual(Object.keys(reply.locations), Object.keys(expected.locations));
    for (const status of Object.values({ ...reply.locations, ...reply.events })) seen.add(status);
    delete reply.locations.Well;
  }
  assert.equal(seen.size, 5);
});

test("a budget stops the solver", async () => {
  const pigeons = Array.from({ length: 17 }, (_, index) => `p${index}`);
  const apart = pigeons.flatMap((a, index) => pigeons.slice(0, index).map((b) => `require ${a} != ${b}`));
  const logic = await fromText(
    `${pigeons.map((each) => `random ${each}: 1 to 16`).join(" ")} ${apart.join(" ")} goal true`,
  );
  assert.throws(
    () => logic.generate({ seed: 1, budget_ms: 200 }),
    new UnknownError("the time budget ran out"),
  );
  assert.equal(logic.list().randoms.length, 17);
});

test("the deepest logics fit the stack, and deeper ones are refused", async () => {
  const lines = (/** @type {number} */ count, /** @type {(n: number) => string} */ line) =>
    Array.from({ length: count }, (_, n) => line(n)).join("\n");
  const around = "item A  item B  item C  location X  location Y  location Z  goal collected(Deep)";
  /** @type {[(depth: number) => string, number][]} */
  const shapes = [
    [
      (depth) =>
        `location Deep needs ${lines(depth, (n) => (n % 2 ? "A and (" : "B or ("))} C ${")".repeat(depth)}`,
      199,
    ],
    [
      (depth) =>
        `location Deep needs r0  rule r${depth} = C  ${lines(depth, (n) => `rule r${n} = ${n % 2 ? "A and" : "B or"} r${n + 1}`)}`,
      195,
    ],
    [
      (depth) =>
        `location Deep needs r0(A)  rule r${depth}(b: bool) = b  ${lines(depth, (n) => `rule r${n}(b: bool) = r${n + 1}(b)`)}`,
      398,
    ],
    [(depth) => `location Deep needs 0 != ${"- ".repeat(depth)} A`, 390],
    [
      (depth) =>
        `location Deep needs ${"not ".repeat(depth)} any(${"[A except ".repeat(198)}A${"]".repeat(198)})`,
      390,
    ],
    [(depth) => `location Deep  ${"region R {".repeat(depth)} location L ${"}".repeat(depth)}`, 100],
  ];
  for (const [shape, deepest] of shapes) {
    const logic = await fromText(`${around} ${shape(deepest)}`);
    for (const engine of /** @type {const} */ ([undefined, "varisat"]))
      assert.ok(logic.generate({ seed: 1, engine }).possible);
    assert.ok(logic.formula().tree && logic.check().ok && logic.graph().dot && logic.reach().locations.Deep);
    await assert.rejects(fromText(`${around} ${shape(20_000)}`), /more than \d+ deep/);
  }
  const chain = lines(20_000, (n) => `node N${n} { link -> N${n + 1} needs A }`);
  const long = await fromText(
    `${around} ${chain} node N20000 { location End } event Deep needs collected(N20000.End) start at N0`,
  );
  assert.ok(long.generate({ seed: 1 }).possible);
  assert.deepEqual(long.needs({ target: "Deep" }).sets, [{ A: 1 }]);
  assert.match(long.queryJson("[".repeat(1_000_000)), /is not JSON/);
});

test("the deepest logic fits a worker's stack once V8 has optimised the module, whose frames are then larger", () => {
  const rules = Array.from({ length: 398 }, (_, n) => `rule r${n}(b: bool) = r${n + 1}(b)`).join("\n");
  writeFileSync(
    join(scratch, "deep.rado"),
    `${rules}  rule r398(b: bool) = b  item A  location L needs r0(A)  goal true`,
  );
  writeFileSync(
    join(scratch, "deep.js"),
    'import { load } from "rado"; console.log((await load("deep.rado")).reach().locations.L);',
  );
  const words = ["--no-liftoff", "--stack-size=480", "deep.js"];
  assert.equal(execFileSync("node", words, { cwd: scratch, encoding: "utf8" }), "blocked\n");
});

test("the types fit every query's requests and replies", async () => {
  const logic = await load(join(PACKAGE, "tests/fixtures/markup"));
  const seed = logic.generate({ seed: 1 });
  assert.ok(seed.possible);
  const { placement } = seed;
  const stuck = { ...placement, items: { Hoard: "constructor", Spire: "constructor" } };
  /** @type {Api.Request[]} */
  const requests = [
    { query: "list" },
    { query: "generate", seed: 1, fair: true },
    { query: "generate", placement: stuck },
    { query: "verify", placement },
    { query: "verify", placement: stuck },
    { query: "required", placement },
    { query: "reach", have: { Rope: 1 }, done: ["Well"], skip: ["Pond"], at: "Yard" },
    { query: "needs", target: { view: "Spire" }, limit: 3 },
    { query: "needs", target: "goal", minimum: true },
    { query: "where", item: "Rope", assume: true, have: { Coin: 1 } },
    { query: "stats", seed: "text", count: 3, items: ["Rope"] },
    { query: "test", text: "test Wrong\n  unreachable Well", file: "some.expect" },
    { query: "graph", of: "playthrough", placement },
    { query: "graph", region: "Keep", depth: 1 },
    { query: "encode", format: "smtlib" },
    { query: "check", combinations: 2 },
    { query: "diff", overrides: "override Yard.Pond needs Rope", new_settings: { leap: true } },
    { query: "why_not", placement: stuck },
    { query: "blocked", placement: stuck, target: "goal" },
    { query: "formula", region: "Yard", limit: 10 },
    { query: "formula", target: "Shelf", limit: 0 },
    { query: "spoiler", placement },
    { query: "hints", placement },
    { query: "contested", presets: ["Rough"], settings: { coins: 1 }, budget_ms: 9000 },
  ];
  const methods = Object.keys(logic).filter((name) => !["fingerprint", "query", "queryJson"].includes(name));
  assert.equal(new Set(requests.map(({ query }) => query)).size, methods.length);

  // An object literal may have no field that its type lacks. The fixture's names are changed to ordinary keys.
  const literals = requests.map((request, index) => {
    const reply = JSON.stringify(logic.query(request)).replace(/"(constructor|__proto__)":/g, '"$1_":');
    return `const reply${index}: Reply<"${request.query}"> = ${reply};`;
  });
  const use = `const logic = await load("alttp");
    const status: Status = logic.reach().locations.x;
    // @ts-expect-error
    logic.needs({ tagret: "goal" });`;
  writeFileSync(
    join(scratch, "typed.ts"),
    ['import { load, type Reply, type Status } from "rado";', use, ...literals].join("\n"),
  );
  const tsc = [
    join(PACKAGE, "node_modules/typescript/bin/tsc"),
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "typed.ts",
  ];
  const { status, stdout } = spawnSync("node", tsc, { cwd: scratch, encoding: "utf8" });
  assert.equal(status, 0, stdout);
});
