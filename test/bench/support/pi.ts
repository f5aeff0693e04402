// The pi coding agent, offline, on the same runtime and the same scripted model.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';

/** The scripted model's, in tokens. */
export const WINDOW = 200_000;

/** Sends pi one message, and resolves when it has exited. Undefined when pi is not on the PATH. */
export function piOn(baseUrl: string): (() => Promise<void>) | undefined {
  const found = spawnSync('sh', ['-c', 'command -v pi'], { encoding: 'utf8' }).stdout.trim();
  if (!found) return void console.log('pi is not on the PATH, so it is not compared.');

  const folder = temporaryFolder();
  const models = [{ id: 'scripted', contextWindow: WINDOW }];
  const bench = { baseUrl, api: 'openai-completions', apiKey: 'key-of-pi', models };
  writeFileSync(join(folder, 'models.json'), JSON.stringify({ providers: { bench } }));
  const args = [realpathSync(found), '--provider', 'bench', '--model', 'scripted', '-p', 'Hello'];
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    ELECTRON_RUN_AS_NODE: '1',
    PI_OFFLINE: '1',
    PI_CODING_AGENT_DIR: folder,
  };
  return async () => {
    const pi = spawn(process.execPath, args, { cwd: folder, env, stdio: ['ignore', 'ignore', 'inherit'] });
    expect(await once(pi, 'exit')).toEqual([0, null]);
  };
}
