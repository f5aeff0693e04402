import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Script, ScriptedRequest } from '#host/edges/tour/scripted-model.ts';
import { calls, done, shell } from '../support/turns.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';

const FILES = {
  'prices/package.json': JSON.stringify({ name: 'prices', version: '1.0.0' }),
  'prices/index.js': 'module.exports = { cards: 10, coupons: 5 };',
  'shop/package.json': JSON.stringify({ name: 'shop', scripts: { test: 'node --env-file=.env test.js' } }),
  'shop/.gitignore': 'node_modules/\n.env\n',
  'shop/.env': 'CURRENCY=EUR\n',
  'shop/goods.js': 'module.exports = [];\n',
  'shop/test.js': `const assert = require('node:assert');
    assert.equal(process.env.CURRENCY, 'EUR');
    for (const name of require('./goods.js')) assert.ok(require('prices')[name]);`,
};

/** A repository whose tests need an installed package and an ignored file. */
function makeShop(folder: string) {
  const path = join(folder, 'shop');
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const run = (command: string) => execFileSync('sh', ['-c', command], { cwd: path, encoding: 'utf8' });
  run(`printf 'audit=false\\nfund=false\\nupdate-notifier=false\\noffline=true\\n' > .npmrc
    tar -czf prices.tgz -C .. prices && npm install ./prices.tgz && git init --quiet --initial-branch main &&
    git config user.name Me && git config user.email me@example.com && git add --all && git commit --quiet -m Shop`);
  return { path, run };
}

const agentOf = ({ system }: ScriptedRequest) => /You are "(\w+)"/.exec(system)![1];
const sell = (...goods: string[]) =>
  `echo 'module.exports = ${JSON.stringify(goods)};' > goods.js && npm test`;

function teamScript(): Script {
  const working = new Set<string>();
  let release = () => {};
  const together = new Promise<void>((resolve) => (release = resolve));
  return async (request) => {
    const { messages, step } = request;
    const heard = messages.map(({ text }) => text).join('\n');
    if (agentOf(request) === 'reviewer') return done('Good.');
    if (agentOf(request) === 'lead') {
      const made = Array.from(heard.matchAll(/^\{"id":"(\w+)"/gm), ([, id]) => id);
      const plan = ['cards', 'coupons'].map((it) =>
        calls('kanban_create', { title: `Sell ${it}`, assignee: 'coder' }),
      );
      return [...plan, calls('kanban_wait', { task_ids: made })][step] ?? done('The shop sells both.');
    }
    const good = /^# Task \w+: Sell (\w+)/.exec(heard)![1]!;
    // Neither is answered until both are at work.
    if (working.add(good).size === 2) release();
    await together;
    return [shell(sell(good)), done(), shell(sell('cards', 'coupons'))][step] ?? done();
  };
}

test('a goal in a project ends merged and green, through a review and a conflict, with no approval', async ({
  launch,
  folder,
}) => {
  const { path, run } = makeShop(folder);
  const { page, call, model } = await launch({ script: teamScript() });
  const choose = async (label: string, option: string | RegExp) => {
    await page.getByRole('combobox', { name: label }).click();
    await page.getByRole('option', { name: option }).click();
  };

  await page.getByRole('navigation').getByRole('button', { name: 'Projects' }).click();
  await page.getByRole('button', { name: 'Add a project' }).click();
  await page.getByRole('textbox', { name: 'Folder' }).fill(path);
  await page.getByRole('button', { name: 'Continue' }).click();
  await expect(page.getByLabel('Set-up')).toHaveValue('npm ci');
  await expect(page.getByRole('textbox', { name: 'Checks' })).toHaveValue('npm test');
  await expect(page.getByLabel('Ignored files to copy')).toHaveValue('.env');
  await choose('Reviewer', /reviewer/);
  await choose('Merging', 'As soon as it is approved');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Add the project' }).click();

  await page.getByRole('listitem', { name: 'shop' }).getByRole('button', { name: 'Give a goal' }).click();
  await page.getByLabel('What do you want done?').fill('Sell cards and coupons');
  await page.getByLabel('Start without showing me the plan').check();
  await page.getByRole('button', { name: 'Give it' }).click();
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('The shop sells both.', {
    timeout: 90_000,
  });

  expect(readFileSync(join(path, 'goods.js'), 'utf8')).toBe('module.exports = ["cards","coupons"];\n');
  expect(run('npm test > /dev/null && git status --porcelain && git branch --show-current')).toBe('main\n');
  const [goal] = await call('goal.list', {});
  const { phase, tasks } = await call('goal.show', { id: goal!.id });
  expect([phase, ...tasks.map(({ merge }) => merge?.state)]).toEqual(['done', 'merged', 'merged']);
  const details = await Promise.all([goal!, ...tasks].map(({ id }) => call('task.show', { id })));
  const events = details.flatMap((detail) => detail.events.map(({ kind }) => kind));
  expect(events.filter((kind) => ['blocked', 'rejected', 'returned'].includes(kind))).toEqual(['returned']);
  // Two calls for each coder and two for the conflict, and a review of each of those three results.
  const count = (agent: string) => model.requests.filter((request) => agentOf(request) === agent).length;
  expect(['lead', 'coder', 'reviewer'].map(count)).toEqual([4, 6, 3]);

  await call('task.create', { title: 'Water the plants' });
  await page.getByRole('navigation').getByRole('button', { name: 'Board' }).click();
  await expect(page.getByRole('group', { name: 'Water the plants' })).toBeVisible();
  await page.getByRole('button', { name: 'Filter by project' }).click();
  await page.getByRole('menuitem', { name: 'shop' }).click();
  await expect(page.getByRole('group', { name: 'Water the plants' })).toBeHidden();
  await expect(page.getByRole('group', { name: 'Sell cards', exact: true })).toBeVisible();
});
