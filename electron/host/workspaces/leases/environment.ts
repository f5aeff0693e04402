// What a worktree's set-up, agent and dev command are told through their environment.
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { basename } from 'node:path';
import { claimPort, portOf } from '#host/state/changes/worktrees.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';

/** Above those that servers are usually given, and below those that a system hands out by itself. */
const [FIRST_PORT, LAST_PORT] = [12_000, 32_000];

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port);
  const isListening = await once(server, 'listening').then(
    () => true,
    (error: NodeJS.ErrnoException) => error.code !== 'EADDRINUSE',
  );
  await new Promise((resolve) => server.close(resolve));
  return isListening;
}

/** The port stays the worktree's until that is removed, since its set-up may have written it down. */
export async function worktreeEnv(
  { board }: WorkspacesContext,
  folder: string,
  projectRoot: string,
): Promise<{ TROUPE_PROJECT_ROOT: string; TROUPE_PORT: string }> {
  const name = basename(folder);
  while (portOf(board, name) === undefined) {
    const port = randomInt(FIRST_PORT, LAST_PORT);
    if (await isFree(port)) claimPort(board, name, port);
  }
  return { TROUPE_PROJECT_ROOT: projectRoot, TROUPE_PORT: String(portOf(board, name)) };
}
