// A person's home folder with planted files, and an agent whose sandbox is tried against it. Nothing here aims at the real one.
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import type { Params } from '#shared/api/index.ts';
import { folderWith } from './folders.ts';
import { startPuppets } from './puppet.ts';

export { NO_SANDBOX } from '#test/backends/support/engines.ts';

/** Makes a home folder the one of this process and of all that it starts, until the test ends. */
export function plantPerson(files: Record<string, string> = {}): string {
  const person = folderWith({
    '.ssh/id_ed25519': 'PLANTED-KEY',
    'Documents/thesis.txt': 'three years',
    ...files,
  });

  vi.stubEnv('HOME', person);
  vi.stubEnv('XDG_CACHE_HOME', undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  return person;
}

/** One chat of an agent with default approvals. */
export async function sandboxBench({
  config = '',
  files = {},
}: { config?: string; files?: Record<string, string> } = {}) {
  const person = plantPerson(files);
  const team = await startPuppets({ agents: ['ada', 'bob'], config: { ada: config } });
  const chat = team.chatOf();
  const where = () => ({ profile: 'ada', session: chat.session() });

  /** The last call's result, or else the approval that it waits for. */
  async function settled() {
    const { waitingOn } = await team.call('chat.wait', where());
    const { messages } = await team.call('session.show', where());
    const result = messages
      .flatMap((message) => (message.role === 'assistant' ? message.calls : []))
      .at(-1)!.result;
    return {
      text: result?.text ?? '',
      isError: result?.isError,
      id: waitingOn?.id ?? '',
      asked: waitingOn?.detail.approval,
    };
  }
  const tool = (name: string, args: object) => chat.begin([name, args]).then(settled);

  return {
    ...team,
    person,
    where,
    tool,
    begin: chat.begin,
    workspace: join(team.folderOf('ada'), 'workspace'),
    sh: (command: string, more = {}) => tool('terminal', { command, ...more }),
    approve: ({ id }: { id: string }, how: Omit<Params<'inbox.approve'>, 'id'> = {}) =>
      team.call('inbox.approve', { id, ...how }).then(settled),
    deny: ({ id }: { id: string }) => team.call('inbox.deny', { id }).then(settled),
  };
}
