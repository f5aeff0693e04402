import { backendKind } from '#shared/backends.ts';
import { quote } from '#shared/text.ts';
import { windowsDrives } from '../local/windows.ts';

export const isInHome = (path: string): boolean => path === '~' || path.startsWith('~/');

/** One word for a shell, in which only a leading `~` keeps its meaning. */
export const quotePath = (path: string): string =>
  isInHome(path) ? `"$HOME"${quote(path.slice(1))}` : quote(path);

/** A Windows path as a POSIX shell sees it, with the drives under `drives`. Any other path stays as it is. */
export function shellPath(path: string, drives: string): string {
  if (!/^[a-z]:[\\/]/i.test(path)) return path;
  return `${drives}/${path.charAt(0).toLowerCase()}${path.slice(2).replaceAll('\\', '/')}`;
}

/** Turns a path that the host or the model gives into the backend's own. */
export function pathsOn(backend: string): (path: string) => string {
  const { files } = backendKind(backend);
  if (process.platform !== 'win32' || files === 'remote') return (path) => path;
  const drives = files === 'here' ? windowsDrives() : '';
  return (path) => shellPath(path, drives);
}
