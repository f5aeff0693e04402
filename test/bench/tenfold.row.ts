// What grows with a person's work, at its usual size and at ten times that, through the command and the HTTP API.
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { asTold, folderWith, repositoryWith, told } from '#test/support/folders.ts';
import { editAll, manyFiles } from './support/big-changes.ts';
import { seedBoard } from './support/seed.ts';
import { type Team, tenfoldWith } from './support/tenfold.ts';

/** A chat's message is only the order, and it has no task to complete. */
const script: Script = (request) => {
  const { text } = request.messages[0]!;
  const steps = text.startsWith('DO ') ? 1 : text.includes('\nDO ') ? 2 : 0;
  return request.step < steps ? asTold(request) : 'Done.';
};

const tenfold = tenfoldWith(script);

async function openApi({ call }: Team) {
  await call('config.set', {
    profile: 'default',
    values: { 'gateway.api.enabled': true, 'gateway.api.port': 0 },
  });
  const key = await call('gateway.newKey', { profile: 'ada' });
  const { url } = (await call('gateway.status', {})).api;
  return async (path: string, status: number, body?: unknown) => {
    const answer = await fetch(`${url}/p/ada/v1/${path}`, {
      headers: { authorization: `Bearer ${key}` },
      ...(body !== undefined && { method: 'POST', body: JSON.stringify(body) }),
    });
    expect({ status: answer.status, text: await answer.text() }).toMatchObject({ status });
  };
}

tenfold('files in a folder', 500, async ({ cli, call, create, until }, size, take) => {
  const workspace = `dir:${folderWith(manyFiles(size))}`;
  const id = await create({ ...told(editAll(25)), workspace, checks: ['true'], triage: true });
  await take('a task edits all', () => call('task.promote', { id }).then(() => until(id, 'done')));
  await take('undo choices', () => call('task.undoChoices', { id }));
  for (const verb of ['show', 'undo', 'redo', 'clean'])
    await take(`kanban ${verb}`, () => cli.text(['kanban', verb, id]));
});

tenfold('files in a chat', 200, async ({ cli, chat, call, folderOf }, size, take) => {
  folderWith(manyFiles(size), join(folderOf('ada'), 'workspace'));
  await take('a turn edits all', () => chat(told(editAll(25)).body));
  const [session] = await call('session.list', { profile: 'ada' });
  for (const verb of ['diff', 'undo'])
    await take(`sessions ${verb}`, () => cli.text(['-p', 'ada', 'sessions', verb, session!.id]));
});

tenfold('files in a project', 500, async ({ cli, create, until }, size, take) => {
  const { path } = repositoryWith(manyFiles(size));
  await take('project add', () => cli.text(['project', 'add', path, '--name', 'shop', '--check', 'true']));
  let id = '';
  await take('a task edits all', async () =>
    until((id = await create({ ...told(editAll(25)), project: 'shop' })), 'done'),
  );
  for (const verb of ['show', 'undo', 'redo', 'merge', 'revert'])
    await take(`kanban ${verb}`, () => cli.text(['kanban', verb, id]));
});

tenfold('tasks', 1000, async (team, size, take) => {
  const { cli, call } = team;
  seedBoard(team, size);
  const send = await openApi(team);
  await take('kanban list --since', () => cli.text(['kanban', 'list', '--since', '2020-01-01']));
  await take('GET /v1/tasks', () => send('tasks', 200));
  await take('an agent’s agenda', () => call('task.agenda', { profile: 'ada' }));
  await take('inbox digest', () => cli.text(['inbox', 'digest']));
});

tenfold('messages', 200, async (team, size, take) => {
  const send = await openApi(team);
  const input = Array.from({ length: size - 1 }, (_, at) => ({
    role: at % 2 ? 'assistant' : 'user',
    content: `Message ${at}. ${'It goes on. '.repeat(10)}`,
  }));
  await take('POST /v1/responses', () => send('responses', 200, { input }));
  await take('refusing too many', () => send('responses', 400, { input: Array(11).fill(input).flat() }));
});

tenfold('events', 100, async (team, size, take) => {
  const { cli, call } = team;
  const send = await openApi(team);
  const create = (when: string) =>
    cli.json<{ id: string }>(['-p', 'ada', 'cron', 'create', when, 'Look', '--if', 'false']);
  const { id } = await create('webhook');
  await take('webhook deliveries', async () => {
    for (let at = 0; at < size; at++) await send(`hooks/${id}`, 202, { at, text: 'x'.repeat(5000) });
  });
  await take('cron history', () => call('schedule.history', { id }));
  const folder = folderWith(manyFiles(15 * size));
  await take('watching 15 files for each', () => create(`watch:${folder}`));
});
