// A puppet's chat for the shell and file tools, with no approvals in the way.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startPuppets } from './puppet.ts';
import { NO_APPROVALS } from './team.ts';

export async function toolBench(config = '') {
  const team = await startPuppets({ config: { ada: `${NO_APPROVALS}\n${config}` } });
  const folder = join(team.folderOf('ada'), 'workspace');
  mkdirSync(folder, { recursive: true });

  /** Another conversation of the same agent. */
  function conversation() {
    const { invoke: tool, session } = team.chatOf();
    const sh = async (command: string, more = {}) => (await tool('terminal', { command, ...more })).text;
    return { tool, sh, session };
  }

  return { ...team, ...conversation(), conversation, folder, at: (name: string) => join(folder, name) };
}

/** What a failed call's result matches. */
export const failure = (text: RegExp) => ({ isError: true, text: expect.stringMatching(text) });
