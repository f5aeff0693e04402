import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inTurn, shell, startTeam } from '#test/support/team.ts';

const SECRET = 'a-long-and-secret-token';

test('chats are exported as Markdown and ShareGPT, and searched, from the command line with secrets masked', async () => {
  const { call, chat, cli, home } = await startTeam(
    inTurn({ reasoning: 'A command will tell.', ...shell("echo '```'") }, 'Three backticks.'),
  );
  const first = (await chat(`打印围栏\nwith ${SECRET}`)).session.id;
  const second = (await chat('Again')).session.id;
  await call('secret.set', { profile: 'ada', key: 'TOKEN', value: SECRET });
  const sessions = ['-p', 'ada', 'sessions'];

  const markdown = await cli.text([...sessions, 'export', first]);
  expect(markdown).toContain('## Me\n\n打印围栏\nwith [secret:TOKEN]\n\n## ada\n\n> A command will tell.');
  expect(markdown).toContain('````\n```\n````\n\n## ada\n\nThree backticks.');

  const file = join(home, 'all.jsonl');
  await cli.text([...sessions, 'export', '--format', 'sharegpt', '-o', file]);
  const lines = readFileSync(file, 'utf8').trimEnd().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    {
      id: first,
      model: 'scripted',
      completed: true,
      conversations: [
        { from: 'system', value: expect.stringMatching(/^I am ada\.[^]*<tools>\n\[.*"name":"terminal"/) },
        { from: 'human', value: '打印围栏\nwith [secret:TOKEN]' },
        {
          from: 'gpt',
          value:
            '<think>\nA command will tell.\n</think>\n<tool_call>\n{"name":"terminal","arguments":{"command":"echo \'```\'"}}\n</tool_call>',
        },
        { from: 'tool', value: expect.stringMatching(/^<tool_response>\n.*"content":"```/) },
        { from: 'gpt', value: 'Three backticks.' },
      ],
    },
    { id: second },
  ]);

  expect(await cli.json([...sessions, 'search', '围栏'])).toMatchObject([
    { id: first, title: '打印围栏', snippet: '打印围栏 with [secret:TOKEN]' },
  ]);
});
