import { isAbsolute, relative, sep } from 'node:path';

export { realPath } from '#backends/local/real-path.ts';

/** The path of `inner` inside `outer`, with forward slashes: empty for the same place, and null for one outside. */
export function pathWithin(outer: string, inner: string): string | null {
  const parts = relative(outer, inner).split(sep);
  return parts[0] === '..' || isAbsolute(parts.join(sep)) ? null : parts.join('/');
}

/** Hidden, or made by a tool: no part of a skill or of a task's result. */
export const isClutter = (name: string): boolean =>
  name.startsWith('.') || name === 'node_modules' || name === '__pycache__';
