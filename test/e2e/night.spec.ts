import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Script, Turn } from '#host/edges/tour/scripted-model.ts';
import { shell } from '#test/support/turns.ts';
import { root } from '../../build/script.js';
import { expect, test, type Troupe } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

const done = (summary: string): Turn => ({
  calls: [{ name: 'kanban_complete', args: { summary } }],
  usage: { inputTokens: 900, outputTokens: 100, cost: 0.02 },
});

/** Moves every schedule eight hours into the past, as if the app had been closed for that long. */
function passTheNight({ command, home }: Troupe) {
  const code = `require('better-sqlite3')(process.argv[1]).exec('UPDATE schedules SET next_at = next_at - 8 * 3600000')`;
  execFileSync(command.executablePath, ['-e', code, join(home, 'kanban.db')], {
    cwd: root,
    env: { ELECTRON_RUN_AS_NODE: '1' },
  });
}

test('a night with a crash, a rate limit, a missed schedule and an approval is cleared in the morning', async ({
  launch,
}) => {
  let isNight = true;
  const script: Script = ({ messages, step }) => {
    const title = /^# Task \w+: (\w+)/.exec(messages[0]?.text ?? '')?.[1];
    if (title === 'Crunch' && step === 0) return shell('echo once >> log; sleep 600');
    if (title === 'Tidy' && step === 0) return shell('mkdir drafts; touch drafts/old');
    // Inside the sandbox it would not have to ask.
    if (title === 'Tidy' && step === 1)
      return { calls: [{ name: 'terminal', args: { command: 'rm -r drafts', unsandboxed: true } }] };
    if (title === 'Research' && isNight)
      return { status: 429, headers: { 'retry-after': '3600' }, body: { error: { message: 'Slow down' } } };
    return done(`${title} is through.`);
  };

  const evening = await launch({ script, team: ['researcher', 'writer', 'coder'] });
  const create = async (title: string, assignee: string, parents: string[] = []) =>
    (await evening.call('task.create', { title, assignee, parents })).id;
  const show = async ({ call }: Troupe, id: string) => (await call('task.show', { id })).task;
  await evening.call('schedule.create', {
    profile: 'researcher',
    schedule: 'every 1h',
    prompt: 'News of the hour',
  });
  const crunch = await create('Crunch the numbers', 'coder');
  const tidy = await create('Tidy the folder', 'writer');
  await create('Publish the post', 'writer', [tidy]);
  await expect.poll(async () => (await show(evening, tidy)).status).toBe('blocked');
  const log = join((await show(evening, crunch)).workspace!, 'log');
  await expect.poll(() => existsSync(log)).toBe(true);
  const research = await create('Research the market', 'researcher');
  await expect.poll(async () => (await show(evening, research)).waiting?.kind).toBe('rate_limit');

  const app = evening.app.process();
  app.kill('SIGKILL');
  await once(app, 'exit');
  passTheNight(evening);
  isNight = false;

  const morning = await launch();
  const { page } = morning;
  await page.getByRole('navigation').getByRole('button', { name: 'Inbox 1' }).click();
  const news = page.getByRole('region', { name: 'What has happened' });
  await expect(news).toContainText('3 done');
  await expect(news).toContainText('Slow down');
  await expect(news).toContainText('7 scheduled runs were missed');
  const needsYou = page.getByRole('region', { name: 'Needs you' });
  await expect(needsYou).toContainText('rm -r drafts');
  await expect(needsYou).toContainText('Frees 2 tasks');
  await expectAccessible(page);

  await needsYou.getByRole('button', { name: 'Allow once' }).click();
  await expect(news).toContainText('5 done');
  await expect(news).toContainText('$0.10');
  await news.getByRole('button', { name: 'Mark as seen' }).click();
  await expect(page.getByText('Approvals, questions and finished work wait for you here.')).toBeVisible();
  expect(readFileSync(log, 'utf8')).toBe('once\n');
  expect(existsSync(join((await show(morning, tidy)).workspace!, 'drafts'))).toBe(false);
});
