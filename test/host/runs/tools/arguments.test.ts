import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inTurn, startTeam } from '#test/support/team.ts';
import { delta } from '#test/worker/models/bench.ts';

test('arguments that are no whole JSON object are answered with an error, and the chat goes on', async () => {
  const broken = [
    { name: 'write_file', args: '{"path":"a.txt","content":"hal' },
    { name: 'skills_list', args: '[]' },
    { name: 'skills_list', args: '"all"' },
  ];
  const half = { chunks: [delta({ content: 'Half a' }, 'length')] };
  const team = await startTeam(inTurn({ calls: [...broken, { name: 'todo', args: '' }] }, half));

  expect(await team.chat('Go')).toMatchObject({ reply: 'Half a', cutOff: true });
  const [, turn, ...results] = team.requests.at(-1)!.messages;
  expect(turn!.calls!.map((call) => call.arguments)).toEqual(['{}', '{}', '{}', '{}']);
  expect(results.map(({ text }) => text)).toEqual([
    ...broken.map(() => expect.stringContaining('not a JSON object')),
    'The list is empty.',
  ]);
  expect(readdirSync(join(team.folderOf('ada'), 'workspace'))).toEqual([]);
});
