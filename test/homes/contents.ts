import type { HostClient } from '#shared/api/index.ts';

/** All that a home holds, as the API shows it, with the home's own path taken out. */
export async function contentsOf({ call }: Pick<HostClient, 'call'>, home: string): Promise<unknown> {
  const agent = async (profile: string) => ({
    profile,
    secrets: await call('secret.list', { profile }),
    memory: await call('memory.show', { profile }),
    skills: (await call('skill.list', { profile }))
      .map(({ name }) => name)
      .filter((name) => name === 'brewing'),
    found: await call('session.search', { profile, query: '绿茶' }),
    sessions: await Promise.all(
      (await call('session.list', { profile })).map(({ id }) =>
        call('session.show', { profile, session: id }),
      ),
    ),
  });
  const card = async (id: string) => ({
    ...(await call('task.show', { id })),
    receipt: await call('task.receipt', { id }),
    files: await call('task.files', { id }),
  });
  const contents = {
    agents: await Promise.all((await call('profile.list', {})).map(({ name }) => agent(name))),
    boards: await call('board.list', {}),
    cards: await Promise.all((await call('task.list', { archived: true })).map(({ id }) => card(id))),
    team: await call('memory.show', {}),
    projects: await Promise.all(
      (await call('project.list', {})).map(async (project) => ({
        ...project,
        notes: await call('memory.show', { project: project.name }),
      })),
    ),
    inbox: await call('inbox.list', {}),
    schedules: await call('schedule.list', {}),
    usage: await call('usage.report', { days: 36_500, by: 'task' }),
  };
  // Why a card waits is worked out, not stored, and its wording may change.
  const text = JSON.stringify(contents, (key, value) => (key === 'waiting' ? undefined : value));
  return JSON.parse(text.replaceAll(home, '$HOME'));
}
