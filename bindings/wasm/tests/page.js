// A tracker in a browser, in a player's terms.

import assert from "node:assert/strict";
import { after, before } from "node:test";

import { launch, startHost } from "./support.js";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export class TrackerPage {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** Waits until the statuses answer all that was entered. */
  settled() {
    return this.page.locator("#areas[aria-busy=false]").waitFor({ state: "attached" });
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  /** @param {string} name */
  tab(name) {
    return this.page.locator("#tabs").getByRole("button", { name }).click();
  }

  /** @param {string} id */
  item(id) {
    return this.page.locator(`.tile[data-id="${id}"] .take`);
  }

  /** @param {string} id */
  spot(id) {
    return this.page.locator(`.spot[data-id="${id}"]`);
  }

  /** @param {string} id A setting, a random, an entrance or a door. */
  field(id) {
    return this.page.locator(`.field[data-id="${id}"] :is(input, select)`);
  }

  /** @param {string[]} ids */
  async take(...ids) {
    for (const id of ids) await this.item(id).click();
  }

  /** @param {string} id */
  tick(id) {
    return this.spot(id).getByRole("checkbox").click();
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  async join(from, to) {
    await this.field(from).focus();
    await this.field(from).selectOption(to);
  }

  /**
   * Waits until these locations stand so.
   * @param {Record<string, string>} expected
   */
  async expect(expected) {
    await this.settled();
    for (const [id, standing] of Object.entries(expected)) {
      await this.spot(id)
        .and(this.page.locator(`[data-standing=${standing}]`))
        .waitFor({ state: "attached" });
    }
  }

  /**
   * What the page says is missing for a location.
   * @param {string} id
   */
  async explain(id) {
    await this.settled();
    await this.spot(id).getByRole("button").click();
    return this.page.locator("#missing[aria-busy=false]").textContent();
  }

  /**
   * Waits for a text.
   * @param {string} selector
   * @param {string | RegExp} text
   */
  says(selector, text) {
    return this.page.locator(selector).filter({ hasText: text }).first().waitFor();
  }
}

/** Starts a browser for a file of tests, and returns what opens a site for one of them. */
export function useBrowser() {
  /** @type {Browser} */
  let browser;
  let host = "";
  before(async () => {
    [browser, host] = await Promise.all([launch(), startHost()]);
  });
  after(() => browser.close());

  /**
   * The test fails if the page throws, logs an error or shows an alert.
   * @param {import("node:test").TestContext} test
   * @param {string} site A folder of the scratch folder, or an address.
   * @param {BrowserContextOptions} [options]
   */
  return async (test, site, options) => {
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
    const page = await context.newPage();
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("dialog", (dialog) => {
      if (dialog.type() !== "confirm") faults.push(`an alert: ${dialog.message()}`);
      dialog.accept();
    });
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(new URL(`${site}/`, host).href);
    const tracker = new TrackerPage(page);
    await tracker.settled();
    return tracker;
  };
}
