// The package in a page or a worker.

import { fetchModule } from "./instance.js";
import { apiFor } from "./logic.js";

export { RadoError, UnknownError } from "./logic.js";
export const { load, shippedLogics } = apiFor(fetchModule);
