// The host names a task by its id, which the command line and agents need. The window names it by its title.
import { useEffect, useState } from 'react';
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

/** Gives a function that puts titles in the place of the ids that `source` has. */
async function namerOf(source: string): Promise<(text: string) => string> {
  const titles = new Map(await Promise.all((source.match(TASK_ID) ?? []).map(titleOf)));
  return (text) => text.replaceAll(TASK_ID, (id) => (titles.get(id) ? `“${titles.get(id)}”` : id));
}

/** The text as it is, until the titles have come. */
export function useTitles(text: string): string {
  const [named, setNamed] = useState<{ from: string; to: string }>();
  useEffect(() => {
    if (text.match(TASK_ID)) void namerOf(text).then((name) => setNamed({ from: text, to: name(text) }));
  }, [text]);
  return named?.from === text ? named.to : text;
}

export const WithTitles = ({ text }: { text: string }): string => useTitles(text);

export async function rethrowWithTitles(error: unknown): Promise<never> {
  if (!(error instanceof Refusal)) throw error;
  const { en, zh } = error.phrase;
  const named = await namerOf(en);
  // Chinese has spaces around an id, and none around a quotation.
  throw new Refusal(named(en), named(zh).replaceAll(' “', '“').replaceAll('” ', '”'));
}
