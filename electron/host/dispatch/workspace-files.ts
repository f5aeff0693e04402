import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const MOST_FILES = 100;

const isClutter = (name: string): boolean =>
  name.startsWith('.') || name === 'node_modules' || name === '__pycache__';

/** The paths of the files that a task left, shallowest first, and few enough for a brief. */
export function filesIn(workspace: string): string[] {
  const files: string[] = [];
  const folders = existsSync(workspace) ? [workspace] : [];
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (isClutter(entry.name)) continue;
      (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
      if (files.length === MOST_FILES) return files;
    }
  }
  return files;
}
