import { desktop } from '../desktop.ts';
import { attempt } from '../host.ts';

/** Asks where to save it, and shows why if it could not be saved. */
export function download(name: string, text: string): void {
  void attempt(desktop.call('file.save', { name, text }));
}
