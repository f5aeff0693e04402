// Writes the home that stands for a format version. Run it once, for the release that brings that version.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { repositoryWith } from '#test/support/folders.ts';
import { mergeNow } from '#test/support/merge-now.ts';
import { calls, done, inTurn, makeHome, shell } from '#test/support/team.ts';
import { contentsOf } from './contents.ts';

const version = process.env.WRITE_HOME;

const SCRIPTS: Record<string, Script> = {
  Brew: inTurn(calls('write_file', { path: 'tea.md', content: '绿茶: 80 °C\n' }), done('Wrote tea.md')),
  Ask: inTurn(calls('clarify', { question: 'Which leaf?' })),
  Tidy: inTurn(shell('mkdir old; touch old/leaf'), shell('npm publish')),
  Hello: inTurn(calls('memory', { action: 'add', target: 'user', content: 'Drinks 绿茶' }), 'Noted: 绿茶.'),
};

test.runIf(version)('a home is written with a little of everything', async () => {
  const home = await makeHome((request) =>
    SCRIPTS[/Brew|Ask|Tidy|Hello/.exec(request.messages[0]!.text)![0]]!(request),
  );
  const team = await home.attach();
  const { call, create, until } = team;
  await team.chat('Hello, I drink 绿茶');
  await call('skill.create', {
    profile: 'ada',
    text: '---\nname: brewing\ndescription: Brew tea.\n---\nUse hot water.\n',
  });
  await call('schedule.create', { profile: 'ada', schedule: '0 9 * * *', prompt: 'Brew', paused: true });
  await call('board.create', { slug: 'house', name: 'The house' });
  await create({ title: 'An idea', board: 'house', triage: true });
  const brewed = await create({ title: 'Brew', checks: ['test -s tea.md'], maxTokens: 500_000 });
  await until(brewed, 'done');
  await call('task.comment', { id: brewed, body: 'Thank you' });
  const asking = await create({ title: 'Ask', parents: [brewed] });
  await create({ title: 'Serve', parents: [asking] });
  await until(asking, 'blocked');
  await until(await create({ title: 'Tidy' }), 'blocked');
  await until(await create({ title: 'Brew again', reviewer: 'me' }), 'review');
  await call('memory.add', { target: 'team', text: 'The house drinks 绿茶' });
  const { path } = repositoryWith({ 'README.md': 'A shop\n' });
  await call('project.add', { path, name: 'shop', checks: ['test -s README.md'], merge: 'ask' });
  await call('memory.add', { project: 'shop', target: 'project', text: 'Prices are in yuan' });
  const stocked = await create({ title: 'Brew for the shop', project: 'shop' });
  await until(stocked, 'done');
  await mergeNow(call, stocked);
  await team.close();
  // The repository is no part of the home, so whoever opens that finds it gone.
  rmSync(path, { recursive: true });

  const reader = await home.attach('command');
  const contents = await contentsOf(reader, home.home);
  await reader.close();
  const stem = join(import.meta.dirname, `v${version}`);
  writeFileSync(`${stem}.json`, `${JSON.stringify({ writtenAt: home.home, contents })}\n`, { flag: 'wx' });
  execFileSync('tar', [
    '--exclude=backups',
    '--exclude=./run',
    '--exclude=./sandbox',
    '-czf',
    `${stem}.tar.gz`,
    '-C',
    home.home,
    '.',
  ]);
  expect(contents).toMatchObject({ inbox: { length: 3 } });
});
