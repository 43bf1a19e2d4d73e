// Making objects of the module's replies, of which those to `reach` are packed. `../crate/src/packed.rs` packs them.

/** By digit. @type {import("./index.js").Status[]} */
const STATUSES = ["reachable", "maybe", "trick", "visible", "blocked"];
const ZERO = "0".charCodeAt(0);

/**
 * @param {string[]} names
 * @param {string} digits
 * @param {number} first The position of the first name's digit.
 */
function statusesOf(names, digits, first) {
  // With no prototype it fills quickly, and `__proto__` is a name like any other.
  const statuses = Object.create(null);
  for (let index = 0; index < names.length; index++)
    statuses[names[index]] = STATUSES[digits.charCodeAt(first + index) - ZERO];
  return Object.setPrototypeOf(statuses, Object.prototype);
}

/**
 * Makes a function from a reply of `askPacked` to its object. Names come only when they change, so it must be given
 * every reply of one logic, in order.
 * @returns {(json: string) => any}
 */
export function unpacker() {
  /** @type {string[][]} */
  let names = [];
  return (json) => {
    const reply = JSON.parse(json);
    if (!("digits" in reply)) return reply;
    names = reply.names ?? names;
    const [locations, events] = names;
    return {
      locations: statusesOf(locations, reply.digits, 0),
      events: statusesOf(events, reply.digits, locations.length),
      micros: reply.micros,
    };
  };
}
