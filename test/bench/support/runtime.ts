// The runtime with nothing of Troupe in it: the floor of most rows.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { timed } from './figures.ts';

export const evaluate = (code: string) =>
  promisify(execFile)(process.execPath, ['-e', code], { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } });

export const bareRuntime = (): Promise<number> => timed(() => evaluate(''));
