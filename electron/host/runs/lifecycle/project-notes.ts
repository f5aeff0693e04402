// A workspace's own instructions for agents.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Backend } from '#backends/backend.ts';
import { decodeText, REPLACEMENT } from '#files/text.ts';
import { readText } from '#host/base/files/text-file.ts';
import type { RunsContext } from '#host/runs/context.ts';
import { rootOf, type Run } from '#host/runs/run.ts';
import { isHiddenFromAgents } from '#host/workspaces/sandbox/policy.ts';
import { UNREAD_NOTES } from '#host/workspaces/targets/chat-target.ts';
import { withReadyBackend } from '#host/workspaces/targets/ready.ts';
import type { BackendTarget } from '#host/workspaces/targets/target.ts';
import { backendKind } from '#shared/backends.ts';

const NAMES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_BYTES = 20_000;
const UNDECODED = `\n(Each ${REPLACEMENT} above stands for text that could not be decoded.)`;

const tooLong = (name: string): string => `Your working folder has a long ${name}. Read it before you start.`;

const section = (name: string, text: string): string =>
  `## ${name} of your working folder\n${text}${text.includes(REPLACEMENT) ? UNDECODED : ''}`;

export const isRemoteTarget = ({ settings }: BackendTarget): boolean =>
  backendKind(settings.backend).files === 'remote';

export function notesHere(home: string, workspace: string): string | undefined {
  for (const name of NAMES) {
    const path = join(workspace, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || isHiddenFromAgents(home, path)) continue;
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
    const text = decodeText(await backend.files.read(path, MAX_BYTES)).text.trim();
    if (text) return section(name, text.replaceAll('\r\n', '\n'));
  }
  return undefined;
}

export async function projectNotes(host: RunsContext, run: Run): Promise<string | undefined> {
  const { target } = run.owner;
  if (!isRemoteTarget(target)) return notesHere(host.home, target.workspace);
  // A sandbox costs money, and a chat may never need one.
  if (target.settings.backend !== 'ssh' && !rootOf(run).owner.claim) return UNREAD_NOTES;
  // The first tool call says what is wrong with the machine, or asks about its key.
  return withReadyBackend(host, target, notesOn).catch(() => UNREAD_NOTES);
}
