import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../profiles/text-file.ts';

const NAMES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_BYTES = 20_000;

/** A workspace's own instructions for agents. */
export function projectNotes(workspace: string): string | undefined {
  for (const name of NAMES) {
    const path = join(workspace, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    if (stats.size > MAX_BYTES) return `Your working folder has a long ${name}. Read it before you start.`;
    const text = readText(path).trim();
    if (text) return `## ${name} of your working folder\n${text}`;
  }
  return undefined;
}
