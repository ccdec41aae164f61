// Tells dragging from clicking.

/** A press that strays less is a click. */
const SLACK_PIXELS = 4;

/** @typedef {(right: number, down: number) => void} Dragging Hears each step, in pixels. */

/**
 * @param {HTMLElement} element
 * @param {(press: PointerEvent) => Dragging} begin Called once a press has become a drag.
 * @param {(press: PointerEvent) => void} [click]
 */
export function onDrag(element, begin, click) {
  element.addEventListener("pointerdown", (press) => {
    if (document.pointerLockElement) return;
    /** @type {Dragging | undefined} */
    let dragging;
    let last = press;
    element.setPointerCapture(press.pointerId);
    element.onpointermove = (event) => {
      const right = event.clientX - last.clientX;
      const down = event.clientY - last.clientY;
      if (!dragging && Math.hypot(right, down) < SLACK_PIXELS) return;
      dragging ??= begin(press);
      dragging(right, down);
      last = event;
    };
    element.onpointerup = element.onpointercancel = (event) => {
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      if (!dragging && event.type === "pointerup" && press.button === 0) click?.(press);
    };
  });
}

/** Hears the wheel as a factor that is over 1 for "more". @param {HTMLElement} element
 * @param {(factor: number, event: WheelEvent) => void} react */
export function onWheel(element, react) {
  const listener = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    // Shift turns the wheel sideways.
    const turn = event.deltaY || event.deltaX;
    react(Math.exp((-Math.sign(turn) * Math.min(Math.abs(turn), 100)) / 500), event);
  };
  element.addEventListener("wheel", listener, { passive: false });
}

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Gives the keyboard what dragging and the wheel do.
 * @param {HTMLElement} element
 * @param {(right: number, down: number, event: KeyboardEvent) => void} step Hears -1, 0 or 1 for each.
 * @param {(factor: number) => void} [zoom] */
export function onArrows(element, step, zoom) {
  element.tabIndex = 0;
  element.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) step(arrow[0], arrow[1], event);
    else if (zoom && "+=-".includes(event.key)) zoom(event.key === "-" ? 1 / 1.5 : 1.5);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
}
