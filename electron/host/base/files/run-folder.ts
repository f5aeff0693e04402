import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Where a home's locks and its socket are. */
export const runFolder = (home: string): string => join(home, 'run');

/** The host's two sockets: the person's, and one that only reads, for the `troupe` command in an agent's shell. */
export type SocketName = 'host' | 'agents';

/** The file that holds a socket's address. */
export const addressFile = (home: string, socketName: SocketName): string =>
  join(runFolder(home), socketName === 'host' ? 'address' : 'agents-address');

/** What a sandbox has to show for the `troupe` command to work in it. */
export function agentLinkFiles(home: string): string[] {
  const file = addressFile(home, 'agents');
  return existsSync(file) ? [file, readFileSync(file, 'utf8')] : [];
}
