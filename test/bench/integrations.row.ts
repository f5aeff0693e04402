// What other programs bring, and memory, at the usual size and at ten times that.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { database, said, task, WHEN } from '#test/host/edges/import-export/hermes-home.ts';
import { acpSettings } from '#test/support/acp-runtime.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith } from '#test/support/folders.ts';
import { serveMcp, toolNamed } from '#test/support/mcp-site.ts';
import { lastText } from '#test/support/team.ts';
import { startGateway } from './support/home.ts';
import { tenfoldWith } from './support/tenfold.ts';

const times = <T>(length: number, make: (at: number) => T): T[] =>
  Array.from({ length }, (_, at) => make(at));

const prose = (words: number, mark = 0): string =>
  times(words, (at) => ((at + 7 * mark) * 2_654_435_761).toString(36).slice(0, 2 + (at % 7))).join(' ');

/** A chat's message is the turn to play, as JSON, and how often. */
const order = (turn: object, repeats = 1): string => JSON.stringify({ turn, repeats });

const tenfold = tenfoldWith(({ messages, step }) => {
  const { turn, repeats } = JSON.parse(
    /\{"turn".*\}/.exec(messages[0]!.text.replace('STEP', String(step)))?.[0] ?? '{"repeats":0}',
  );
  if (step >= repeats) return 'Done.';
  return turn.words ? { chunks: times(turn.words + 1, (at) => chunkAt(at, turn.words)) } : turn;
});

const chunkAt = (at: number, words: number) =>
  at < words
    ? { choices: [{ delta: { content: `word${at} ` } }] }
    : { choices: [{ delta: {}, finish_reason: 'stop' }] };

const calling = (name: string, args: object, repeats?: number): string =>
  order({ calls: [{ name, args }] }, repeats);

tenfold('MCP tools', 100, async ({ call, chat, cli, requests }, size, take) => {
  const properties = Object.fromEntries(
    times(8, (at) => [`field${at}`, { type: 'string', description: prose(12, at) }]),
  );
  const tools = times(50, (at) =>
    toolNamed(`tool${at}`, { description: prose(60, at), inputSchema: { type: 'object', properties } }),
  );
  const rows = times(10 * size, (at) => ({ at, text: prose(30, at) }));
  const content = [{ type: 'text', text: JSON.stringify(rows, null, 1) }];
  const { url } = await serveMcp(
    { tools, call: () => ({ content, structuredContent: { rows } }) },
    onTestFinished,
  );
  const mcpServers = Object.fromEntries(times(size / 50, (at) => [`site${at}`, { url }]));
  await take('adding the servers', () =>
    call('mcp.import', { profile: 'ada', text: JSON.stringify({ mcpServers }) }),
  );
  await take('mcp list', () => cli.text(['-p', 'ada', 'mcp', 'list']));
  await take('a new chat', () => chat('Hello'));
  await take('a search', () => chat(calling('mcp_search', { query: 'tool7' })));
  await take('a result of 10 rows for each', () => chat(calling('mcp_call', { tool: 'mcp_site0_tool7' })));
  assert.match(lastText(requests.at(-1)!), /is saved in/);
});

tenfold('calls of an ACP agent', 40, async ({ call, chat, model, requests }, size, take) => {
  await call('config.set', {
    profile: 'ada',
    values: { ...acpSettings(model.url, 'ada'), 'agent.max_turns': 1000 },
  });
  await chat('Hello');
  let session = '';
  await take(
    'one turn',
    async () => (session = (await chat(calling('terminal', { command: 'seq STEP 400' }, size))).session.id),
  );
  assert.equal(requests.at(-1)!.step, size);
  await take('reading it', () => call('session.show', { profile: 'ada', session }));
  await take('50 updates for each', () => chat(order({ words: 50 * size })));
  await take('400 lines of output for each', () =>
    chat(calling('terminal', { command: `seq ${400 * size}` })),
  );
  assert.ok(lastText(requests.at(-1)!).includes(`\n${400 * size}`));
});

tenfold('memories', 30, async ({ call, chat }, size, take) => {
  for (const [name, owner] of [
    ['an agent', { profile: 'ada', target: 'memory' }],
    ['the team', { profile: undefined, target: 'team' }],
  ] as const) {
    await take(`${name}: adding and removing each`, async () => {
      for (let at = 0; at < size; at++) {
        await call('memory.add', { ...owner, text: `Fact ${at}: ${prose(8, at)}` });
        await call('memory.remove', { ...owner, match: `Fact ${at}:` });
      }
    });
    await take(`${name}: showing them`, () => call('memory.show', { profile: owner.profile }));
    await take(`${name}: refusing too much`, () =>
      assert.rejects(call('memory.add', { ...owner, text: prose(50 * size) }), /its limit/),
    );
  }
  await take('a new chat', () => chat('Hello'));
});

tenfold('chats to move', 100, async ({ call }, size, take) => {
  const skills = times(size / 5, (at) => [
    `skills/kit/skill${at}/SKILL.md`,
    `---\nname: skill${at}\ndescription: ${prose(15, at)}\n---\n${prose(600, at)}\n`,
  ]);
  const folder = folderWith({ 'SOUL.md': 'Lead.', ...Object.fromEntries(skills) });
  database(join(folder, 'state.db'), {
    sessions: times(size, (at) => ({ id: `chat_${at}`, started_at: WHEN + at })),
    // A third of the messages are in the first chat.
    messages: times(30 * size, (at) =>
      said(`chat_${at < 10 * size ? 0 : at % size}`, at % 2 ? 'assistant' : 'user', prose(80, at)),
    ),
  }).close();
  const id = (at: number): string => `t_${String(at).padStart(8, '0')}`;
  database(join(folder, 'kanban.db'), {
    tasks: times(2 * size, (at) => task(id(at), at % 5 ? 'done' : 'todo', { body: prose(80, at) })),
    task_links: times(size, (at) => ({ parent_id: id(at), child_id: id(at + 1) })),
    task_comments: times(4 * size, (at) => ({
      task_id: id(at >> 1),
      author: 'user',
      body: prose(30, at),
      created_at: WHEN,
    })),
  }).close();
  await take('previewing Hermes', () => call('hermes.preview', { folder }));
  await take('importing Hermes', () => call('hermes.import', { folder }));
  await take('the same again', () => call('hermes.import', { folder }));
  await take('backup', () => call('home.backUp', {}));
  const file = join(temporaryFolder(), 'team.tar.gz');
  await take('export', () => call('archive.export', { file }));
  const other = await startGateway(() => 'Done.');
  await take('previewing the archive', () => other.call('archive.preview', { file }), other);
  await take('importing the archive', () => other.call('archive.import', { file }), other);
});
