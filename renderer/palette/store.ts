import { flushSync } from 'react-dom';
import { create } from 'zustand';

export const usePalette = create(() => ({ open: false }));

let opener: Element | null = null;

/** The focus is back where it was before a command runs, so a dialog that the command opens returns it there too. */
export function togglePalette(): void {
  const open = !usePalette.getState().open;
  if (open) opener = document.activeElement;
  flushSync(() => usePalette.setState({ open }));
  if (!open && opener instanceof HTMLElement) opener.focus();
}
