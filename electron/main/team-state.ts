import type { HostClient } from '#shared/api/index.ts';
import type { Task } from '#shared/board.ts';
import type { Route } from '#shared/desktop.ts';
import type { InboxItem } from '#shared/inbox.ts';

export type Waiting = InboxItem & {
  /** The task's title, or the name of the agent that asks in a chat. */
  title: string;
  route: Route;
};

export interface TeamState {
  paused: boolean;
  running: Task[];
  waiting: Waiting[];
}

export async function loadTeamState({ call }: HostClient): Promise<TeamState> {
  const [{ paused }, running, items] = await Promise.all([
    call('board.state', {}),
    call('task.list', { status: 'running' }),
    call('inbox.list', {}),
  ]);
  async function locate(item: InboxItem): Promise<Waiting> {
    const { task, profile, session } = item;
    if (task) {
      return {
        ...item,
        title: (await call('task.show', { id: task })).task.title,
        route: { screen: 'board', task },
      };
    }
    const route: Route = profile && session ? { screen: 'chat', profile, session } : { screen: 'inbox' };
    return { ...item, title: profile ?? 'Troupe', route };
  }
  // A proposal holds nothing up, so it is no reason to call the person.
  const urgent = items.filter(({ kind }) => kind !== 'proposal');
  return { paused, running, waiting: await Promise.all(urgent.map(locate)) };
}
