// The tracker on A Link to the Past.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { test } from "node:test";

import { TrackerPage, useBrowser } from "./page.js";
import { RADO, rado } from "./support.js";

const open = useBrowser();
rado("tracker", "alttp", "--out", "alttp");

const TORCH = "DesertPalace.Hall.Torch";
const MUSHROOM = "Light.LostWoods.Mushroom";

test("items open locations, and progress survives a reload", async (t) => {
  const tracker = await open(t, "alttp");
  await tracker.expect({ [MUSHROOM]: "reachable" });
  assert.match(String(await tracker.explain(TORCH)), /Book of Mudora.*Pegasus Boots/);
  await tracker.take("BookOfMudora");
  await tracker.expect({ [TORCH]: "visible" });
  await tracker.says("#missing", /items missingPegasus BootsThere is no other way/);
  await tracker.take("PegasusBoots", "ProgressiveSword", "ProgressiveSword", "ProgressiveSword");
  await tracker.item("ProgressiveSword").click({ button: "right" });
  await tracker.tick(MUSHROOM);

  await tracker.reload();
  await tracker.expect({ [TORCH]: "reachable", [MUSHROOM]: "done" });
  assert.equal(
    await tracker.item("ProgressiveSword").getAttribute("aria-label"),
    "Progressive Sword, 2 of 4",
  );
  await tracker.says("#score", /^1 \/ \d+$/);
});

test("every status is the command line's, under presets and settings", async (t) => {
  const tracker = await open(t, "alttp");
  await tracker.take("MoonPearl", "Hammer");
  await tracker.tab("Settings");
  await tracker.field("mode").selectOption("Standard");
  await tracker.page.getByRole("button", { name: "Inverted" }).click();
  await tracker.field("dark_rooms").check();
  await tracker.settled();
  assert.equal(await tracker.field("mode").inputValue(), "Inverted");

  const shown = await tracker.page.$$eval(".spot:not(.event)", (rows) =>
    rows.map(({ dataset }) => [dataset.id, dataset.standing?.replace("contested", "reachable")]),
  );
  const reach = rado(
    ..."reach alttp --json --preset Inverted --set dark_rooms=true --have MoonPearl --have Hammer".split(" "),
  );
  assert.deepEqual(Object.fromEntries(shown), JSON.parse(reach).locations);
});

test("a known entrance settles what lies behind it", async (t) => {
  const tracker = await open(t, "alttp");
  const chest = "Cave.AginahsCave.Chest";
  await tracker.tab("Settings");
  await tracker.field("shuffle_entrances").check();
  await tracker.expect({ [chest]: "maybe" });
  await tracker.tab("World");
  await tracker.join("Door.Library", "Cave.AginahsCave");
  await tracker.reload();
  await tracker.expect({ [chest]: "reachable" });
  assert.equal(await tracker.field("Door.Library").inputValue(), "Cave.AginahsCave");
});

test("a seed made in the page is the command line's, and can be played", async (t) => {
  const tracker = await open(t, "alttp");
  const { page } = tracker;
  await tracker.tab("Game");
  await page.getByLabel("Seed").fill("a race");
  await page.getByRole("button", { name: "Generate" }).click();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Save the placement").click(),
  ]);
  const { placement } = JSON.parse(rado("generate", "alttp", "--seed", "a race", "--json"));
  assert.deepEqual(JSON.parse(readFileSync(await file.path(), "utf8")).placement, placement);
  assert.equal(JSON.parse(rado("verify", "alttp", "--json", "-p", await file.path())).valid, true);

  await page.getByText("Spoil the playthrough").click();
  await tracker.says("#generated ol", "Moon Pearl");
  await page.getByText("Play it here").click();
  await tracker.tab("Items");
  await tracker.tick(String(Object.keys(placement.items).find((id) => placement.items[id] === "Hookshot")));
  await tracker.says(".spot[data-standing=done]", "Hookshot");
  assert.equal(await tracker.item("Hookshot").getAttribute("aria-pressed"), "true");
});

test("the keyboard does everything", async (t) => {
  const tracker = await open(t, "alttp");
  const { keyboard } = tracker.page;
  const press = async (/** @type {string} */ keys) => {
    for (const key of keys.split(" ")) await keyboard.press(key);
  };
  await tracker.page.locator("#tabs button").last().focus();
  await press("Tab Space + + - ArrowRight Enter");
  await tracker.says(".tile[data-id=ProgressiveSword]", "2/4");
  await tracker.says(".tile[data-id=ProgressiveGlove]", "1/2");

  await press("/");
  await keyboard.type("desert palace chest");
  assert.equal(await tracker.page.locator(".spot:visible").count(), 4);
  await press("Enter ArrowRight Enter");
  await tracker.says("#subject", "Big Chest");
  await tracker.says("#missing", "Big Key (Desert Palace)");
  await press("Escape Space");
  await tracker.expect({ "DesertPalace.Hall.BigChest": "done" });
  await press("Control+z");
  await tracker.says("#score", /^0 /);
});

test("it fits a phone", async (t) => {
  const tracker = await open(t, "alttp", {
    viewport: { width: 360, height: 740 },
    isMobile: true,
    hasTouch: true,
  });
  const { page } = tracker;
  await tracker.item("BookOfMudora").tap();
  for (const tab of ["World", "Settings", "Game", "Items", "Locations"]) {
    await tracker.tab(tab);
    const overflows = (/** @type {Element[]} */ all) => all.some((each) => each.scrollWidth > 360);
    assert.equal(await page.$$eval("html, #panels, #areas", overflows), false, tab);
  }
  assert.match(String(await tracker.explain(TORCH)), /Pegasus Boots/);
  await page.getByLabel("Close").tap();
  assert.equal(await page.locator("#details").isVisible(), false);
});

test("--serve serves it, and the stream view follows the main window", async (t) => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  const server = spawn(RADO, ["tracker", "alttp", "--serve", "--port", `${port}`, "--preset", "keysanity"]);
  t.after(() => server.kill());
  await once(server.stdout, "data");

  const tracker = await open(t, `http://127.0.0.1:${port}`);
  assert.equal(await tracker.field("keysanity").isChecked(), true);
  const stream = new TrackerPage(await tracker.page.context().newPage());
  await stream.page.goto(`http://127.0.0.1:${port}/#stream`);
  await stream.settled();
  await tracker.take("Bottle");
  await stream.says(".tile[data-id=Bottle]", "1/4");
  assert.equal(await stream.page.locator("#locations").isVisible(), false);
});
