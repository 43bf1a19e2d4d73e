// One logic in an instance of the WebAssembly module, spoken to in JSON text. `../crate` is the other side.

/** @typedef {{ names: string[], files?: Record<string, string> }} Source */
/** @typedef {(path: string) => Uint8Array} ReadFile It throws an error whose `code` is ENOENT if there is none. */

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const [CONTENTS, NOT_FOUND, UNREADABLE] = [0, 1, 2];

/**
 * @param {Uint8Array} bytes
 * @param {number} last
 */
function endingIn(bytes, last) {
  const message = new Uint8Array(bytes.length + 1);
  message.set(bytes);
  message[bytes.length] = last;
  return message;
}

/** The module's bytes. Compiling those and not the response works whatever media type the server gives. */
export async function fetchModule() {
  const response = await fetch(new URL("rado.wasm", import.meta.url), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${response.url} could not be fetched: ${response.status}`);
  return response.arrayBuffer();
}

/**
 * Starts an instance, and returns a function that sends a message to one of its exports.
 * @param {WebAssembly.Module} module
 * @param {(path: string) => Uint8Array} [fileMessage]
 */
export function instantiate(module, fileMessage) {
  /** @type {Uint8Array} */
  let ready = new Uint8Array();
  let given = "";
  const epoch = performance.timeOrigin;
  // Addresses arrive as signed numbers, and the buffer is replaced whenever the memory grows.
  const view = (/** @type {number} */ at, /** @type {number} */ length) =>
    new Uint8Array(memory.buffer, at >>> 0, length);
  const rado = {
    now: () => epoch + performance.now(),
    take_message: (/** @type {number} */ into) => view(into, ready.length).set(ready),
    give_message(/** @type {number} */ text, /** @type {number} */ length) {
      given = decoder.decode(view(text, length));
    },
    read_file() {
      ready = fileMessage?.(given) ?? endingIn(new Uint8Array(), NOT_FOUND);
      given = "";
      return ready.length;
    },
  };
  const { exports } = new WebAssembly.Instance(module, { rado });
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);

  return (/** @type {"load" | "ask" | "ask_packed" | "logics"} */ name, message = "") => {
    [ready, given] = [encoder.encode(message), ""];
    try {
      /** @type {(length: number) => void} */ (exports[name])(ready.length);
    } catch (cause) {
      // A panic gives its message before it traps.
      throw new Error(`the engine stopped: ${given || cause}`, { cause });
    }
    return given;
  };
}

export class Instance {
  /** @type {ReturnType<typeof instantiate> | undefined} */
  #send;
  #restart;
  /** The reply to loading: the logic's `fingerprint`, or an `error`. After an error, ask nothing. */
  loaded;

  /**
   * @param {WebAssembly.Module} module
   * @param {Source} source
   * @param {ReadFile} [readFile] For a source without `files`.
   */
  constructor(module, source, readFile) {
    // Files are kept, so that a restart loads the same logic whatever has happened to them.
    /** @type {Map<string, Uint8Array>} */
    const messages = new Map();
    const fileMessage = (/** @type {string} */ path) => {
      const message = messages.get(path) ?? describeFile(path, /** @type {ReadFile} */ (readFile));
      messages.set(path, message);
      return message;
    };
    const description = JSON.stringify(source);
    this.#restart = () => {
      this.#send = instantiate(module, readFile && fileMessage);
      return this.#send("load", description);
    };
    this.loaded = this.#restart();
  }

  /** @param {string} request */
  ask(request) {
    return this.#call("ask", request);
  }

  /**
   * The reply is for `packed.js`.
   * @param {string} request
   */
  askPacked(request) {
    return this.#call("ask_packed", request);
  }

  /**
   * A trap, such as running out of memory, throws. It leaves the instance unusable, so the next request gets a new one.
   * @param {"ask" | "ask_packed"} name
   * @param {string} request
   */
  #call(name, request) {
    try {
      if (!this.#send) this.#restart();
      return /** @type {ReturnType<typeof instantiate>} */ (this.#send)(name, request);
    } catch (error) {
      this.#send = undefined;
      throw error;
    }
  }
}

/**
 * @param {string} path
 * @param {ReadFile} readFile
 */
function describeFile(path, readFile) {
  try {
    return endingIn(readFile(path), CONTENTS);
  } catch (error) {
    const { code, message } = /** @type {Error & { code?: string }} */ (error);
    return endingIn(encoder.encode(message), code === "ENOENT" ? NOT_FOUND : UNREADABLE);
  }
}
