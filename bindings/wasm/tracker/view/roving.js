// A grid of controls as one stop for Tab, in which the arrow keys move.

/**
 * @param {HTMLElement} grid
 * @param {string} selector Its controls, each made with a `tabindex` of -1.
 * @returns {() => void} To be called when controls have been made or hidden.
 */
export function rove(grid, selector) {
  /** @type {HTMLElement | undefined} */
  let stop;
  const isShown = (/** @type {Element} */ control) => !control.closest("[hidden], details:not([open])");
  const controls = () => /** @type {HTMLElement[]} */ ([...grid.querySelectorAll(selector)]);
  const moveStop = (/** @type {HTMLElement | undefined} */ control) => {
    if (stop) stop.tabIndex = -1;
    stop = control;
    if (stop) stop.tabIndex = 0;
  };

  grid.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLElement && target.matches(selector)) moveStop(target);
  });
  grid.addEventListener("keydown", (event) => {
    if (!stop || event.target !== stop || event.altKey || event.metaKey) return;
    const shown = controls().filter(isShown);
    const at = shown.indexOf(stop);
    const [before, after] = [shown.slice(0, at).reverse(), shown.slice(at + 1)];
    /** @type {Record<string, () => HTMLElement | undefined>} */
    const moves = {
      ArrowLeft: () => before[0],
      ArrowRight: () => after[0],
      ArrowUp: () => inNextRow(shown[at], before),
      ArrowDown: () => inNextRow(shown[at], after),
      Home: () => before.at(-1),
      End: () => after.at(-1),
    };
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    moves[event.key]()?.focus();
  });

  return () => {
    if (stop?.isConnected && isShown(stop)) return;
    // The stop passes to the next control, and takes the focus along if it had it.
    const [all, hadFocus] = [controls(), stop === document.activeElement];
    const at = stop ? all.indexOf(stop) : -1;
    moveStop(all.slice(at + 1).find(isShown) ?? all.findLast(isShown));
    if (hadFocus) stop?.focus({ preventScroll: true });
  };
}

/**
 * Of the first row that `others` reach after leaving that of `from`, the control nearest to its column.
 * @param {HTMLElement} from
 * @param {HTMLElement[]} others
 */
function inNextRow(from, others) {
  const here = from.getBoundingClientRect();
  const isLevel = (/** @type {DOMRect} */ a, /** @type {DOMRect} */ b) =>
    a.top < b.bottom && b.top < a.bottom;
  /** @type {{ control: HTMLElement, box: DOMRect } | undefined} */
  let best;
  for (const control of others) {
    const box = control.getBoundingClientRect();
    if (isLevel(box, here)) continue;
    if (best && !isLevel(box, best.box)) break;
    if (!best || Math.abs(box.left - here.left) < Math.abs(best.box.left - here.left))
      best = { control, box };
  }
  return best?.control;
}
