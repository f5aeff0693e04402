import { expect, test } from 'vitest';
import type { Script, ScriptedRequest } from '#host/edges/tour/scripted-model.ts';
import { calls, inTurn, shell, startTeam } from '#test/support/team.ts';

/** About 5,000 tokens. */
const printing: Script = ({ step }) => shell(`seq -f 'step ${step} %03g ${'.'.repeat(88)}' 200`);
const sixteenSteps = Array<Script>(16).fill(printing);

const resultsOf = ({ messages }: ScriptedRequest) =>
  messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
const leftOut = (request: ScriptedRequest) =>
  resultsOf(request).flatMap((text) => /^\[Old output.* id "(.+)"/.exec(text)?.[1] ?? []);
const sent = ({ body }: ScriptedRequest) => (body as { messages: object[] }).messages;

test('old output leaves a long context in one batch, stays out in the next run, and can be read again', async () => {
  const team = await startTeam(
    inTurn(
      calls('skill_view', { name: 'notes' }),
      shell('echo short'),
      ...sixteenSteps,
      'Printed.',
      (request) => calls('read_result', { id: leftOut(request)[0] }),
      calls('read_result', { id: 'r1-7' }),
      'Read.',
    ),
  );
  const text = `---\nname: notes\ndescription: Notes\n---\n${'Keep this in mind. '.repeat(100)}`;
  await team.call('skill.create', { profile: 'ada', text });
  const session = (await team.chat('Print a lot')).session.id;
  await team.chat('Read the first again', { session });

  const { requests } = team;
  const changes = requests.slice(1).filter((request, at) => {
    const earlier = sent(requests[at]!);
    return JSON.stringify(sent(request).slice(0, earlier.length)) !== JSON.stringify(earlier);
  });
  expect(changes).toHaveLength(1);
  const [after] = changes as [ScriptedRequest];
  const before = requests[requests.indexOf(after) - 1]!;
  expect(before.raw.length / 4).toBeGreaterThan(54_000);
  expect(before.tools).not.toContain('read_result');
  expect(after.raw.length).toBeLessThan(before.raw.length / 2);
  expect(after.messages[0]!.text).toBe('Print a lot');
  expect(resultsOf(after).slice(0, 2)).toEqual(resultsOf(before).slice(0, 2));
  expect(leftOut(after)).toHaveLength(after.step - 2 - 3);

  const last = requests.at(-1)!;
  expect(last.tools).toEqual(['read_result', ...before.tools]);
  expect(resultsOf(last).slice(-2)).toEqual([
    resultsOf(before)[2],
    expect.stringContaining('no result "r1-7"'),
  ]);
  expect(JSON.stringify(await team.call('session.show', { profile: 'ada', session }))).not.toContain(
    'Old output',
  );
});
