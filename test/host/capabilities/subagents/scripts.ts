import { expect } from 'vitest';
import type { Script, ScriptedRequest, Turn } from '#host/edges/tour/scripted-model.ts';
import type { HostClient } from '#shared/api/index.ts';
import { calls, inTurn, lastText } from '#test/support/team.ts';

export const isChild = ({ system }: ScriptedRequest) => system.startsWith('You are a subagent');
export const goalOf = ({ messages }: ScriptedRequest) => messages[0]!.text.split('\n')[0]!;
export const delegate = (...goals: string[]) =>
  calls('delegate_task', { tasks: goals.map((goal) => ({ goal })) });

export const HANG: Turn = { text: 'Thinking', fault: 'hang' };

/** A parent that makes this call, and from then on repeats whatever it hears. */
export const parentThat = (first: Turn) => inTurn(first, (request) => `Heard: ${lastText(request)}`);

export const family =
  (parent: Script, child: Script): Script =>
  (request) =>
    (isChild(request) ? child : parent)(request);

export const subagentsOf = ({ call }: Pick<HostClient, 'call'>) => call('subagent.list', { profile: 'ada' });

export async function untilStates(team: Pick<HostClient, 'call'>, ...states: string[]) {
  await expect.poll(async () => (await subagentsOf(team)).map(({ state }) => state)).toEqual(states);
  return subagentsOf(team);
}
