// The system's file manager and file dialogs. A failure becomes a toast.
import { desktop } from './desktop.ts';
import { attempt } from './host.ts';

export const reveal = (path: string): void => void attempt(desktop.call('path.reveal', { path }));

export const openFile = (path: string): void => void attempt(desktop.call('path.open', { path }));

/** Undefined when none was chosen. */
export const pickFolder = async (): Promise<string | undefined> =>
  (await attempt(desktop.call('pick.folder', {}))) ?? undefined;

export const pickFiles = async (): Promise<string[]> => (await attempt(desktop.call('pick.files', {}))) ?? [];
