// Finished worktree tasks for the merge queue to work on.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import type { Params } from '#shared/api/index.ts';
import type { MergeState } from '#shared/merge.ts';
import { temporaryFolder } from './cli.ts';
import { repositoryWith } from './folders.ts';
import { agentOf, done, lastText, makeHome, mayWrite, shell } from './team.ts';

/** A task's body: what its agent runs, and what it runs whenever the queue sends the work back. */
export const coded = (first: string, mend = 'true') => ({ body: `DO ${JSON.stringify([first, mend])}` });

/** `rev` approves whatever it is given. */
export const coder: Script = (request) => {
  if (agentOf(request) === 'rev') return done('Approved.');
  const [first, mend] = JSON.parse(/^DO (.*)$/m.exec(request.messages[0]!.text)![1]!) as [string, string];
  if (request.step === 0) return shell(first);
  return lastText(request).includes('sent this work back') ? shell(mend) : done();
};

export const linesOf = (file: string): string[] =>
  existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];

interface Options {
  files?: Record<string, string>;
  /** Makes the repository a project. `$LOG` in a check names a file that it may write. */
  project?: Omit<Params<'project.add'>, 'path'>;
  config?: Record<string, string>;
}

export async function mergingTeam({ files = { a: 'base\n' }, project, config }: Options = {}) {
  const repository = repositoryWith(files);
  const log = join(temporaryFolder(), 'log');
  const logging = mayWrite(join(log, '..'));
  const home = await makeHome(coder, {
    agents: ['ada', 'bob', 'rev'],
    config: { ada: logging, bob: logging, ...config },
  });
  const team = await home.attach();
  const checks = project?.checks?.map((command) => command.replaceAll('$LOG', log));
  if (project) await team.call('project.add', { ...project, checks, path: repository.path });
  const create = (fields: Partial<Params<'task.create'>>) =>
    team.create({ workspace: `worktree:${repository.path}`, ...fields });
  const stateOf = async (id: string) => (await team.show(id)).task.merge?.state;
  return {
    ...home,
    ...team,
    ...repository,
    log,
    create,
    stateOf,
    /** Gives the id of a task that has run this command and is done. */
    async finished(command: string, fields: Partial<Params<'task.create'>> = {}) {
      const id = await create({ ...coded(command), ...fields });
      await team.until(id, 'done');
      return id;
    },
    reaches: (id: string, state: MergeState) => expect.poll(() => stateOf(id)).toBe(state),
    inbox: () => team.call('inbox.list', {}),
  };
}
