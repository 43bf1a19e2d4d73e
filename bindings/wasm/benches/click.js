// Times a tracker's clicks in Chromium.
//
//     node click.js LOGIC...
//
// It clicks items on and ticks locations off, with the mouse. Each time runs from the click's event to the end of the
// first frame that is painted with the engine's new statuses. That includes waiting for the frame to begin, so it also
// gives the time without that wait.

import { resolve } from "node:path";

import { launch, rado, startHost } from "../tests/support.js";

const CLICKS = 40;

/** Runs in the page. It resolves once the next click has been redrawn. */
function timeNextClick() {
  const list = /** @type {HTMLElement} */ (document.getElementById("areas"));
  return new Promise((report) => {
    let clicked = 0;
    const begin = (/** @type {Event} */ { timeStamp }) => {
      clicked = timeStamp;
    };
    addEventListener("click", begin, { capture: true, once: true });
    const observer = new MutationObserver(() => {
      if (list.ariaBusy !== "false") return;
      observer.disconnect();
      const answered = performance.now();
      requestAnimationFrame(() => {
        const [frameBegan, { port1, port2 }] = [performance.now(), new MessageChannel()];
        // A message posted in a frame's callback arrives once that frame has been laid out and painted.
        port1.onmessage = () => {
          const painted = performance.now();
          report({ whole: painted - clicked, work: answered - clicked + painted - frameBegan });
        };
        port2.postMessage(null);
      });
    });
    observer.observe(list, { attributeFilter: ["aria-busy"] });
  });
}

rado(
  "tracker",
  ...process.argv.slice(2).map((name) => (name.endsWith(".rado") ? resolve(name) : name)),
  "--out",
  "site",
);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
await page.goto(`${await startHost()}site/`);
await page.locator("#areas[aria-busy=false]").waitFor();

for (const [what, selector] of [
  ["item", "section .take"],
  ["tick", ".spot:not([hidden]) input"],
]) {
  const times = [];
  for (const target of (await page.locator(selector).all()).slice(0, CLICKS)) {
    await target.hover();
    await page.waitForTimeout(300);
    const timing = await page.evaluateHandle(`({ done: (${timeNextClick})() })`);
    await target.click({ delay: 70 });
    times.push(await timing.evaluate((/** @type {any} */ { done }) => done));
  }
  const summary = (/** @type {number[]} */ all) => {
    all.sort((a, b) => a - b);
    return `median ${all[all.length >> 1].toFixed(1)} ms, 90% ${all[Math.floor(all.length * 0.9)].toFixed(1)} ms`;
  };
  console.log(`${what}: to paint ${summary(times.map(({ whole }) => whole))}`);
  console.log(`  without waiting for the frame: ${summary(times.map(({ work }) => work))}`);
}
await browser.close();
