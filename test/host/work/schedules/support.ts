import { expect } from 'vitest';
import type { Script, ScriptedRequest } from '#host/edges/tour/scripted-model.ts';
import type { Params } from '#shared/api/index.ts';
import { calls, type makeHome, startTeam } from '#test/support/team.ts';

type Client = Awaited<ReturnType<Awaited<ReturnType<typeof makeHome>>['attach']>>;

export const quietly = (more = {}) =>
  calls('kanban_complete', { summary: 'Nothing new.', quiet: true, ...more });

export const briefOf = ({ messages }: ScriptedRequest) => messages[0]!.text;

/** The client's first schedule. */
export const scheduleOf = async ({ call }: Client) => (await call('schedule.list', {}))[0]!;

/** A team with one schedule of ada's, which fires only by hand unless it is given other times. */
export async function withSchedule(
  script: Script,
  fields: Partial<Params<'schedule.create'>> = {},
  options?: Parameters<typeof startTeam>[1],
) {
  const team = await startTeam(script, options);
  const { id } = await team.call('schedule.create', {
    profile: 'ada',
    schedule: 'every 30d',
    prompt: 'Look',
    ...fields,
  });
  return {
    ...team,
    id,
    schedule: () => scheduleOf(team),
    /** Fires it, and gives that firing. */
    fire: async () => (await team.call('schedule.run', { id })).firings[0]!,
    /** Waits until it has made this many tasks, all of them done. */
    untilDone: (count: number) =>
      expect
        .poll(async () => (await team.call('task.list', {})).map(({ status }) => status))
        .toEqual(Array.from({ length: count }, () => 'done')),
  };
}
