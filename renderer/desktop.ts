import { create } from 'zustand';
import type { DesktopMethod, DesktopParams, DesktopResult, DesktopState } from '#shared/desktop.ts';
import { callOver, eventsOf } from './bridge.ts';
import { setLanguage } from './i18n.ts';

export const desktop = {
  call: <Name extends DesktopMethod>(name: Name, params: DesktopParams<Name>): Promise<DesktopResult<Name>> =>
    callOver('desktop', name, params),
  on: eventsOf('desktop'),
  /** Where a dropped file is on disk; empty for one that is not, such as a pasted image. */
  pathOf: (file: File): string => window.troupe.pathOf(file),
  isMac: window.troupe.platform === 'darwin',
};

/** Filled by `loadDesktopState` before anything renders. */
export const useDesktop = create(() => ({}) as DesktopState);

function adopt(state: DesktopState): void {
  setLanguage(state.language);
  useDesktop.setState(state);
}

export async function loadDesktopState(): Promise<void> {
  desktop.on((event) => event.type === 'state.changed' && adopt(event.state));
  adopt(await desktop.call('app.state', {}));
}
