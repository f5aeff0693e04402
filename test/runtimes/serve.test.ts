// `troupe mcp serve`, started by a real MCP client with nothing else running on the home.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { madeIn, make, waitForAll } from '#test/host/work/goals/scripts.ts';
import { CLI, temporaryFolder } from '#test/support/cli.ts';
import { agentOf, calls, done, inTurn, makeHome, shell } from '#test/support/team.ts';

async function serve(script: Script) {
  const home = await makeHome(script, { agents: ['lead', 'bob'] });
  const client = new Client({ name: 'editor', version: '1' });
  const env = { ELECTRON_RUN_AS_NODE: '1', TROUPE_HOME: home.home };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', 'serve'], env }),
  );
  onTestFinished(() => client.close());
  async function ask(name: string, args: object = {}) {
    const { content, isError } = await client.callTool({ name, arguments: { ...args } });
    const { text } = (content as { text: string }[])[0]!;
    if (isError) throw new Error(text);
    return JSON.parse(text);
  }
  const waitFor = async ({ id }: { id: string }) => (await ask('kanban_wait', { task_ids: [id] }))[0];
  return { ...home, client, ask, waitFor };
}

test('a client’s task runs, and it reads the result and the files', async () => {
  const { ask, waitFor } = await serve(
    inTurn(
      shell('echo 42 > answer.txt'),
      calls('kanban_complete', { summary: 'It is 42.', artifacts: ['answer.txt'] }),
    ),
  );
  expect((await ask('team_list')).agents).toContainEqual({ name: 'bob', description: '' });
  const create = () =>
    ask('kanban_create', { title: 'Work it out', assignee: 'bob', idempotency_key: 'one' });
  expect(await waitFor(await create())).toMatchObject({
    status: 'done',
    summary: 'It is 42.',
    artifacts: [expect.stringMatching(/answer\.txt$/)],
  });
  await create();
  expect(await ask('kanban_list')).toHaveLength(1);
});

test('a client’s goal runs when it says so, and otherwise its plan waits for the person', async () => {
  const lead = inTurn(make('Part'), waitForAll, (request) => done(`${madeIn(request).length} part.`));
  const { ask, waitFor } = await serve((request) => (agentOf(request) === 'lead' ? lead(request) : done()));
  const started = await ask('goal_create', { text: 'Ship it', start: true });
  expect(await waitFor(started)).toMatchObject({ status: 'done', summary: '1 part.' });
  const drafted = await waitFor(await ask('goal_create', { text: 'Ship more' }));
  expect(await ask('goal_show', { goal_id: drafted.id })).toMatchObject({
    phase: 'drafted',
    tasks: [{ title: 'Part', status: 'triage' }],
  });
});

test('what is risky waits for the person, and a client has no way to approve it or to name a folder or a check', async () => {
  const { client, ask, waitFor, cli } = await serve(
    inTurn(calls('terminal', { command: 'true', unsandboxed: true, reason: 'Why not' }), done()),
  );
  const task = { title: 'Job', assignee: 'bob' };
  const parked = await waitFor(await ask('kanban_create', task));
  expect(parked.status).toBe('blocked');
  expect((await client.listTools()).tools.filter((it) => !it.annotations?.readOnlyHint)).toMatchObject([
    { name: 'kanban_create' },
    { name: 'goal_create' },
  ]);
  await expect(ask('kanban_unblock', { task_id: parked.id })).rejects.toThrow('There is no tool');
  await expect(ask('kanban_create', { ...task, checks: ['true'] })).rejects.toThrow('checks');
  await expect(ask('kanban_create', { ...task, workspace: `dir:${temporaryFolder()}` })).rejects.toThrow(
    'workspace',
  );
  await expect(ask('goal_create', { text: 'Go', folder: temporaryFolder() })).rejects.toThrow('folder');
  await cli.text(['project', 'add', temporaryFolder(), '--name', 'shop', '--reviewer', 'me']);
  await expect(ask('kanban_create', { ...task, project: 'shop', reviewer: 'bob' })).rejects.toThrow(
    'Leave the reviewer out',
  );

  const [item] = await cli.json<{ id: string }[]>(['inbox', 'list']);
  await cli.text(['inbox', 'approve', item!.id]);
  expect(await waitFor(parked)).toMatchObject({ status: 'done' });
});

test('it ends with its input, and does not start in an agent’s shell', async () => {
  const { cli } = await makeHome(() => done());
  expect(await cli.text(['mcp', 'serve'])).toBe('');
  expect(await cli.refusal(['mcp', 'serve'], { env: { TROUPE_PROFILE: 'ada' } })).toContain('only reads');
});
