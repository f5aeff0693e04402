import { type FocusEvent, useEffect, useRef } from 'react';

/**
 * When the pane goes with the focus in it, that returns to where it came from, or else to the screen's text field.
 * Gives the pane's `onFocus`.
 */
export function useFocusReturn(isShown: boolean): (event: FocusEvent) => void {
  const entered = useRef<{ pane: Element; from: EventTarget | null }>(null);
  useEffect(() => {
    if (isShown || !entered.current) return;
    const { pane, from } = entered.current;
    entered.current = null;
    if (document.activeElement !== document.body && !pane.contains(document.activeElement)) return;
    const isThere = from instanceof HTMLElement && from.isConnected;
    (isThere ? from : document.querySelector<HTMLElement>('main textarea:not(.xterm *)'))?.focus();
  }, [isShown]);
  return ({ currentTarget: pane, relatedTarget }) => {
    const from = relatedTarget && !pane.contains(relatedTarget) ? relatedTarget : entered.current?.from;
    entered.current = { pane, from: from ?? null };
  };
}
