import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { done, makeHome } from '#test/support/team.ts';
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
