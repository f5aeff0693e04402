import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { textsIn } from '#test/support/folders.ts';
import { mergeNow } from '#test/support/merge-now.ts';
import { done, makeHome, shell } from '#test/support/team.ts';
import { contentsOf } from './contents.ts';

const versions = readdirSync(import.meta.dirname).flatMap((name) => /^v\d+(?=\.json)/.exec(name) ?? []);

test.each(versions)(
  'the home that format %s wrote opens whole in a new place, and its work goes on',
  async (version) => {
    const { home, model, attach } = await makeHome((request) =>
      done(request.messages.find(({ role }) => role === 'tool')?.text),
    );
    const stem = join(import.meta.dirname, version);
    execFileSync('tar', ['--no-same-owner', '-xzf', `${stem}.tar.gz`, '-C', home]);
    const { writtenAt, contents } = JSON.parse(readFileSync(`${stem}.json`, 'utf8'));

    const reader = await attach('command');
    // What was said in a conversation keeps the old path.
    const found = JSON.stringify(await contentsOf(reader, home)).replaceAll(writtenAt, '$HOME');
    expect(JSON.parse(found)).toMatchObject(contents);
    await reader.call('config.set', { profile: 'ada', values: { 'model.base_url': model.url } });
    await reader.close();

    const { call, until } = await attach();
    const items = await call('inbox.list', {});
    const question = items.find(({ kind }) => kind === 'question')!;
    await call('inbox.answer', { id: question.id, text: 'Sencha' });
    expect((await until(question.task!, 'done')).task.summary).toContain('Sencha');
    expect(model.requests[0]).toMatchObject({ key: 'key-of-ada', step: 1 });

    const brewed = (await call('task.list', {})).find(({ title }) => title === 'Brew')!;
    const file = join(home, 'kanban', 'workspaces', brewed.id, 'tea.md');
    expect(readFileSync(file, 'utf8')).toBe('绿茶: 80 °C\n');
    await call('task.undo', { id: brewed.id });
    expect(existsSync(file)).toBe(false);
  },
);

/** A stored home in a new place, at work with `script` as its model. */
async function working(name: string, script: Script) {
  const { home, model, attach } = await makeHome(script);
  execFileSync('tar', ['--no-same-owner', '-xzf', join(import.meta.dirname, `${name}.tar.gz`), '-C', home]);
  const reader = await attach('command');
  await reader.call('config.set', { profile: 'ada', values: { 'model.base_url': model.url } });
  await reader.close();
  return { home, ...(await attach()) };
}

test('a command that format 1 held for approval runs after a yes', async () => {
  const { home, call, until } = await working('v1', () => done());
  const { id, task } = (await call('inbox.list', {})).find(({ kind }) => kind === 'approval')!;
  const folder = join(home, 'kanban', 'workspaces', task!, 'old');
  expect(existsSync(folder)).toBe(true);
  // An upgrade leaves the home where it is, and with it the folder that the shell was in.
  const sessions = new Sqlite(join(home, 'profiles', 'ada', 'state.db'));
  const { writtenAt } = JSON.parse(readFileSync(join(import.meta.dirname, 'v1.json'), 'utf8'));
  sessions.prepare('UPDATE session_values SET value = replace(value, ?, ?)').run(writtenAt, home);
  sessions.close();
  await call('inbox.approve', { id });
  await until(task!, 'done');
  expect(existsSync(folder)).toBe(false);
});

// That home has one done task, whose repository is the default agent's `workspace/shop`.
test('a worktree that format 1 left unmerged is read, undone, worked on and merged', async () => {
  const { home, call, until } = await working('v1-worktree', (request) =>
    request.messages.some(({ text }) => text.includes('Brew oolong'))
      ? done()
      : shell('echo 乌龙 > oolong.md && git add . && git commit -m "Brew oolong"'),
  );
  const { id, workspace } = (await call('task.list', {}))[0]!;
  expect(await call('task.receipt', { id })).toMatchObject({ files: [{ path: 'tea.md' }] });
  expect(JSON.stringify(await call('task.diff', { id, path: 'tea.md' }))).toContain('绿茶');
  await call('task.undo', { id });
  expect(existsSync(join(workspace!, 'tea.md'))).toBe(false);
  await call('task.redo', { id });

  await call('task.reopen', { id, note: 'One more' });
  await until(id, 'done');
  expect(await mergeNow(call, id)).toMatchObject({ into: 'main' });
  const shop = join(home, 'workspace', 'shop');
  expect(textsIn(shop)).toEqual({
    'README.md': 'A shop\n',
    'tea.md': '绿茶: 80 °C\n',
    'oolong.md': '乌龙\n',
  });
});
