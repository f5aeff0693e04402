// Calls tools as an agent does: in one chat, through a real host, worker and shell.
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { ToolResult } from '#shared/session.ts';
import { calls, startTeam } from './team.ts';

export async function toolBench(config = '') {
  const team = await startTeam(
    ({ messages }) => {
      const last = messages.findLast(({ role, text }) => role !== 'user' || text.startsWith('['))!;
      return last.role === 'user' ? calls(...(JSON.parse(last.text) as [string, unknown])) : 'Done.';
    },
    { config: { ada: `approvals: { mode: "off" }\n${config}` } },
  );
  const folder = join(team.folderOf('ada'), 'workspace');
  mkdirSync(folder, { recursive: true });

  /** Another conversation of the same agent. */
  function conversation() {
    let session: string | undefined;
    async function tool(name: string, args: object): Promise<ToolResult> {
      session = (await team.chat(JSON.stringify([name, args]), { session })).session.id;
      const { messages } = await team.call('session.show', { profile: 'ada', session });
      return messages.flatMap((message) => (message.role === 'assistant' ? message.calls : [])).at(-1)!
        .result!;
    }
    const sh = async (command: string, more = {}) => (await tool('terminal', { command, ...more })).text;
    return { tool, sh, session: () => session! };
  }

  return { ...team, ...conversation(), conversation, folder, at: (name: string) => join(folder, name) };
}

/** What a failed call's result matches. */
export const failure = (text: RegExp) => ({ isError: true, text: expect.stringMatching(text) });

/** A zombie has ended, though nothing may ever collect it in a container. */
export function isAlive(pid: number | string): boolean {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid).trim()], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}
