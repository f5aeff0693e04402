// The host names a task by its id, which the command line and agents need. The window names it by its title.
import type { TaskDetail } from '#shared/board.ts';
import { Refusal } from '#shared/refusal.ts';
import { callOver } from './bridge.ts';

/** Not one that is part of a path, a branch or a command. */
const TASK_ID = /(?<![\w/\\-]|troupe [\w -]*)t_[\da-f]{8}\b/g;

const titleOf = (id: string): Promise<[string, string | undefined]> =>
  callOver<TaskDetail>('host', 'task.show', { id }).then(
    ({ task }) => [id, task.title],
    () => [id, undefined],
  );

export async function rethrowWithTitles(error: unknown): Promise<never> {
  if (!(error instanceof Refusal)) throw error;
  const { en, zh } = error.phrase;
  const titles = new Map(await Promise.all((en.match(TASK_ID) ?? []).map(titleOf)));
  const named = (text: string): string =>
    text.replaceAll(TASK_ID, (id) => (titles.get(id) ? `“${titles.get(id)}”` : id));
  // Chinese has spaces around an id, and none around a quotation.
  throw new Refusal(named(en), named(zh).replaceAll(' “', '“').replaceAll('” ', '”'));
}
