// The tracker on logics of other shapes.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { useBrowser } from "./page.js";
import { PACKAGE, rado, scratch } from "./support.js";

const open = useBrowser();
rado("tracker", join(PACKAGE, "tests/fixtures/markup"), "--out", "markup", "--title", "</title><b>title</b>");

/**
 * Writes a logic and its site.
 * @param {string} name
 * @param {string} text
 */
function site(name, text) {
  writeFileSync(join(scratch, `${name}.rado`), text);
  rado("tracker", `${name}.rado`, "--out", name);
  return name;
}

test("markup in names stays text", async (t) => {
  const tracker = await open(t, "markup");
  const { page } = tracker;
  assert.match(
    String(await tracker.explain("Yard.Roof")),
    /<img src=x onerror=alert\('item'\)>.*<script>alert\('trick'\)<\/script>$/,
  );
  await tracker.tab("World");
  await tracker.join("East", "Mill");
  await tracker.tab("Game");
  await page.getByRole("button", { name: "Generate" }).click();
  await page.getByText("Spoil the playthrough").click();
  await tracker.says("#generated ol", "<iframe>hoard</iframe>");

  const text = String(await page.locator("body").textContent());
  for (const name of [
    "</title><b>title</b>",
    "<script>alert('location')</script>",
    "]]><!-- $& `$" + "{1}` -->",
    "<style>*{display:none}</style>",
    "</select><b>mill</b>",
    "<marquee>rough</marquee>",
    '"key" &amp; <key>',
    "<svg onload=alert('random')>",
    "</option><img",
  ]) {
    assert.ok(text.includes(name), name);
  }
  assert.equal(
    await page.locator("body :is(script, img, svg, iframe, style, marquee, em, i, u, br)").count(),
    0,
  );
  await page.getByLabel("Search the locations").fill("<script> location");
  assert.equal(await page.locator(".spot:visible").count(), 1);
});

test("randoms, entrances, keys and doors change the statuses", async (t) => {
  const tracker = await open(t, "markup");
  const [shelf, hoard] = ["Keep.Closet.Shelf", "Keep.Vault.Hoard"];
  await tracker.expect({
    "Mill.Sack": "maybe",
    "Yard.Roof": "trick",
    "Yard.Spire": "visible",
    "Yard.toString": "reachable",
    [shelf]: "blocked",
  });
  await tracker.take("constructor", "__proto__");
  await tracker.expect({ "Yard.Shrine": "maybe", [shelf]: "contested", [hoard]: "contested" });
  await tracker.says("#goal", "Go mode");

  await tracker.tab("World");
  await tracker.field("charm").selectOption({ index: 2 });
  await tracker.join("East", "Barn");
  await tracker.join("West", "Mill");
  await tracker.field("Keep.Grate").check();
  await tracker.tab("Items");
  await tracker.take("__proto__");
  await tracker.reload();
  await tracker.expect({
    "Yard.Shrine": "reachable",
    "Barn.Loft": "reachable",
    "Mill.Sack": "blocked",
    [shelf]: "reachable",
    [hoard]: "blocked",
  });
  assert.match(String(await tracker.explain("Mill.Sack")), /link <-> West needs Rope/);
});

test("settings that the logic refuses are explained, and can be undone", async (t) => {
  const tracker = await open(t, "markup");
  await tracker.tab("Settings");
  await tracker.field("coins").fill("99");
  await tracker.field("coins").blur();
  await tracker.says("#trouble", /pool/);
  await tracker.expect({ "Yard.Well": "unknown" });
  await tracker.page.locator("#trouble").getByText("Undo").click();
  await tracker.expect({ "Yard.Well": "reachable" });
  assert.equal(await tracker.field("coins").inputValue(), "2");
});

test("a ticked location yields what the logic places there", async (t) => {
  const tracker = await open(
    t,
    site(
      "flat",
      "item Lamp  item Axe  location Hook needs Axe  place Lamp at Hook  location Stump  location Cave needs Lamp  event Won needs Axe  location Prize needs Won  goal Won",
    ),
  );
  await tracker.tick("Hook");
  await tracker.expect({ Hook: "done", Cave: "reachable", Prize: "blocked" });
  await tracker.page.getByRole("button", { name: "Events" }).click();
  await tracker.tick("Won");
  await tracker.expect({ Prize: "reachable" });
  await tracker.page.locator("#legend").getByText("Done").click();
  assert.equal(await tracker.page.locator(".spot:visible").count(), 3);
});

test("a ticked copy that the logic placed does not hide those still to be found", async (t) => {
  const tracker = await open(
    t,
    site(
      "pots",
      "item Gem * 2  location Pot  place Gem at Pot  location Well  location Door needs Gem >= 2  goal Gem >= 2",
    ),
  );
  await tracker.tick("Pot");
  await tracker.says(".tile", "1/2");
  assert.match(String(await tracker.explain("Door")), /missingGem/);
  await tracker.says("#goal", "1 item from the goal");
});

test("progress outlasts an edit of the logic, and travels as a file", async (t) => {
  const before = `item Lamp  item Axe  item Gone  node Wood { location Stump  location Nest "A nest"  location Log  location Pit needs Lamp and Axe }  start at Wood  goal Lamp`;
  const after = `item Lantern aka Lamp  item Axe  node Wood { location Stump  location Pit needs Lantern and Axe  location New  link <-> Tree }
    node Tree { location Twigs "A nest" }  start at Wood  goal Lantern`;
  const tracker = await open(t, site("edited", before));
  const { page } = tracker;
  await tracker.take("Lamp", "Axe");
  for (const id of ["Wood.Stump", "Wood.Nest", "Wood.Log"]) await tracker.tick(id);

  site("edited", after);
  await tracker.reload();
  await tracker.expect({
    "Wood.Stump": "done",
    "Tree.Twigs": "done",
    "Wood.Pit": "reachable",
    "Wood.New": "reachable",
  });
  await tracker.says("#notice", "no longer counts: Wood.Log.");
  await tracker.tick("Wood.Pit");
  site("edited", before);
  await tracker.reload();
  await tracker.expect({ "Wood.Log": "done", "Wood.Nest": "done", "Wood.Pit": "done" });

  await tracker.tab("Game");
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByText("Save to a file").click()]);
  await page.getByText("New game").click();
  await tracker.expect({ "Wood.Pit": "blocked" });
  await page
    .locator("#progress-file")
    .setInputFiles({ name: "seed.json", mimeType: "application/json", buffer: Buffer.from("{}") });
  await tracker.says("#notice", "seed.json was not loaded: it is not a tracker's progress");
  await page.locator("#progress-file").setInputFiles(await file.path());
  await tracker.expect({ "Wood.Pit": "done" });
});

test("the deepest logic fits a worker's stack", async (t) => {
  const rules = Array.from({ length: 398 }, (_, n) => `rule r${n}(b: bool) = r${n + 1}(b)`).join("\n");
  const tracker = await open(
    t,
    site(
      "deep",
      `${rules}  rule r398(b: bool) = b  item Rope  location Top  location Pit needs r0(Rope)  goal true`,
    ),
  );
  assert.match(String(await tracker.explain("Pit")), /missingRope/);
});

test("a list longer than a call's arguments can be is drawn", async (t) => {
  const values = Array.from({ length: 130_000 }, (_, n) => `V${n}`);
  const tracker = await open(
    t,
    site("wide", `enum E { ${values} }  setting e: E = V0  location Top  goal true`),
  );
  assert.equal(await tracker.field("e").evaluate((select) => select.childElementCount), values.length);
});

test("a question that is too hard is unknown, and holds nothing up", async (t) => {
  // Whether 17 pigeons fit in 16 holes, which a SAT solver does not settle.
  const pigeons = Array.from({ length: 17 }, (_, index) => `p${index}`);
  const apart = pigeons
    .flatMap((a, index) => pigeons.slice(0, index).map((b) => `${a} != ${b}`))
    .join(" and ");
  const randoms = pigeons.map((pigeon) => `random ${pigeon}: 1 to 16`).join("\n");
  const tracker = await open(
    t,
    site("hard", `${randoms}  item Net  location Porch  location Loft needs Net and ${apart}  goal true`),
  );
  await tracker.take("Net");
  await tracker.says("#thinking", "Thinking");
  await tracker.says("#trouble", /unknown: the time budget ran out/);
  await tracker.expect({ Loft: "unknown" });
  await tracker.page.getByText("Think longer").first().click();
  await tracker.take("Net");
  await tracker.expect({ Loft: "blocked", Porch: "reachable" });
});
