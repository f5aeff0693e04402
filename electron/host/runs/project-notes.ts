// A workspace's own instructions for agents.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Backend } from '#backends/backend.ts';
import { backendKind } from '#shared/backends.ts';
import { UNREAD_NOTES } from '../backends/places.ts';
import { reach } from '../backends/reach.ts';
import type { Site } from '../backends/spec.ts';
import type { Host } from '../host.ts';
import { readText } from '../profiles/text-file.ts';
import { rootOf, type Run } from './run.ts';

const NAMES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_BYTES = 20_000;

const tooLong = (name: string): string => `Your working folder has a long ${name}. Read it before you start.`;

const section = (name: string, text: string): string => `## ${name} of your working folder\n${text}`;

export const isAfar = ({ settings }: Site): boolean => backendKind(settings.backend).files === 'far';

export function notesHere(workspace: string): string | undefined {
  for (const name of NAMES) {
    const path = join(workspace, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    if (stats.size > MAX_BYTES) return tooLong(name);
    const text = readText(path).trim();
    if (text) return section(name, text);
  }
  return undefined;
}

async function notesOn(backend: Backend): Promise<string | undefined> {
  for (const name of NAMES) {
    const path = await backend.resolve(name);
    const info = await backend.files.stat(path);
    if (info?.kind !== 'file') continue;
    if (info.size > MAX_BYTES) return tooLong(name);
    const text = new TextDecoder().decode(await backend.files.read(path, MAX_BYTES)).trim();
    if (text) return section(name, text.replaceAll('\r\n', '\n'));
  }
  return undefined;
}

export async function projectNotes(host: Host, run: Run): Promise<string | undefined> {
  const { site, conversation } = run;
  if (!isAfar(site)) return notesHere(site.workspace);
  // A sandbox costs money, and a chat may never need one.
  if (site.settings.backend !== 'ssh' && !rootOf(run).owner.card) return UNREAD_NOTES;
  // The first tool call says what is wrong with the machine, or asks about its key.
  return reach(host, conversation.profile, site, notesOn).catch(() => UNREAD_NOTES);
}
