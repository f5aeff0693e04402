// One gesture acts once. After the first click of a double click the page may have moved, and the second would
// land on whatever has come under the pointer: the next command to allow, or the next entry to delete.

const isIn = ({ target }: Event, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

/** A control that only steps through a view, such as "Next page", takes every click by lying in a `data-repeats`. */
export function actOncePerGesture(): void {
  let beganOnControl = false;
  let beganOnStepper = false;
  const isEcho = (event: MouseEvent): boolean =>
    event.detail > 1 && !(beganOnStepper && isIn(event, '[data-repeats]'));
  function ignore(event: Event): void {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function onMouseDown(event: MouseEvent): void {
    if (event.detail <= 1) {
      beganOnControl = isIn(event, 'button, summary, [role=menuitem], [role=option]');
      beganOnStepper = isIn(event, '[data-repeats]');
    }
    // It would take the focus from what the first click opened. Elsewhere it selects a word.
    if (beganOnControl && isEcho(event)) ignore(event);
  }
  addEventListener('mousedown', onMouseDown, true);
  addEventListener('click', (event) => isEcho(event) && ignore(event), true);
  addEventListener(
    'keydown',
    (event) => event.repeat && event.key === 'Enter' && isIn(event, 'button') && ignore(event),
    true,
  );
}
