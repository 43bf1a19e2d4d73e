// Answers requests off the page's thread. The first message is the module and the logic; each later one is a request.

import { Instance } from "../../lib/instance.js";

/** @type {Instance | undefined} */
let instance;

addEventListener("message", ({ data }) => {
  if (typeof data !== "string") {
    instance = new Instance(data.module, data.source);
  } else if (instance) {
    postMessage("error" in JSON.parse(instance.loaded) ? instance.loaded : instance.askPacked(data));
  }
});
