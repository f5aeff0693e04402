import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { fitted, sizeOf } from '#host/base/utils/fit.ts';
import type { Script, ScriptedRequest } from '#host/edges/tour/scripted-model.ts';
import { lacks } from '#test/backends/support/engines.ts';
import { SSHD, startSshd } from '#test/backends/support/sshd.ts';
import { calls, done, inTurn, lastText, makeHome, startTeam } from '#test/support/team.ts';

type Team = Awaited<ReturnType<typeof startTeam>>;

/** One line, with a word in its middle that any cut leaves out. */
const longText = (bytes: number, word = 'NEEDLE') =>
  ['Start', word, 'end.'].join(` ${'many words '.repeat(bytes / 22)}`);

/** A model that refuses more than `bytes`, without saying what its window is. */
const within =
  (bytes: number, script: Script): Script =>
  (request) =>
    request.raw.length > bytes
      ? { status: 400, body: { error: { code: 'context_length_exceeded', message: 'Too long.' } } }
      : script(request);

const filesIn = (text: string) => [...text.matchAll(/All of it is in (\S+\.md)/g)].map(([, path]) => path!);
const firstFile = ({ messages }: ScriptedRequest) => filesIn(messages[0]!.text)[0]!;

async function finished({ create, call }: Pick<Team, 'create' | 'call'>, summary: string) {
  const id = await create({ assignee: null });
  await call('task.complete', { id, summary });
  return id;
}

test.each([
  [1, 500_000],
  [40, 9000],
  [3000, 50],
])('%d texts of %d characters are fitted into their room, and none is lost', (count, length) => {
  const texts = Array.from({ length: count }, (_, at) => `${at}:`.padEnd(length, 'a汉😀').toWellFormed());
  const kept: string[] = [];
  const shown = fitted(texts, 8000, (whole) => `Number ${kept.push(whole)}`);
  expect(sizeOf(shown)).toBeLessThanOrEqual(8000);
  expect(shown.join('').isWellFormed()).toBe(true);
  const readable = new Set([...shown, ...kept].flatMap((text) => text.split('\n\n')));
  expect(texts.filter((text) => !readable.has(text))).toEqual([]);
});

test('a task with 100 long handoffs hears its own card whole, and can read each handoff in a file', async () => {
  const team = await startTeam(within(100_000, () => done()));
  const parents = [];
  for (let at = 0; at < 100; at += 1) parents.push(await finished(team, longText(9000, `NEEDLE-${at}.`)));
  const body = longText(20_000);
  await team.until(await team.create({ body, parents }), 'done');
  expect(team.requests).toHaveLength(1);
  const brief = lastText(team.requests[0]!);
  expect(brief).toContain(body);
  const files = filesIn(brief).map((path) => readFileSync(path, 'utf8'));
  expect(parents.filter((_, at) => !files.join('').includes(`NEEDLE-${at}.`))).toEqual([]);
});

test.each([
  [8000, 1],
  [200_000, 0],
])('with a window of %d tokens, %d parts of a 100 kB card are cut', async (tokens, count) => {
  const { call, create, until, requests } = await startTeam(() => done());
  await call('config.set', { profile: 'ada', values: { 'model.context_length': tokens } });
  await until(await create({ body: longText(100_000) }), 'done');
  expect(filesIn(lastText(requests[0]!))).toHaveLength(count);
  expect(Buffer.byteLength(lastText(requests[0]!))).toBeLessThanOrEqual(tokens);
});

test('a window that is small and not known is found, with no failure counted', async () => {
  const team = await startTeam(
    within(24_000, () => done()),
    { config: { default: 'kanban: { failure_limit: 1 }' } },
  );
  await team.until(await team.create({ body: longText(60_000) }), 'done');
  expect(readFileSync(firstFile(team.requests.at(-1)!), 'utf8')).toContain('NEEDLE');
});

test('a model that refuses even the shortest brief blocks the task', async () => {
  const team = await startTeam(
    within(10, () => done()),
    { config: { default: 'kanban: { failure_limit: 1 }' } },
  );
  const { runs } = await team.until(await team.create({ body: longText(10_000) }), 'blocked');
  expect(runs.at(-1)!.outcome).toBe('failed');
});

test('a summary of 5 MB is read by an agent that has no file tools', async () => {
  const summary = longText(5_000_000);
  const team = await startTeam(
    within(150_000, (request) =>
      request.messages[0]!.text.includes('Handoff')
        ? inTurn(
            calls('kanban_show', { file: basename(firstFile(request)), offset: summary.length / 2 }),
            calls('kanban_show'),
            done(),
          )(request)
        : done(summary),
    ),
    { config: { ada: 'toolsets: []' } },
  );
  await team.call('config.set', { profile: 'default', values: { 'budget.daily_tokens': 'none' } });
  await team.until(await team.create({ parents: [await team.create()] }), 'done');
  const [, , read, shown] = team.requests;
  expect(read!.tools).not.toContain('read_file');
  expect(lastText(read!)).toContain('NEEDLE');
  expect(lastText(shown!)).toMatch(/Go on with offset 40000\.]$/);
});

test.skipIf(lacks(SSHD, 'setsid'))('an agent on SSH reads the rest of its brief there', async () => {
  const sshd = await startSshd();
  onTestFinished(() => sshd.stop());
  const { create, until, requests } = await startTeam(
    inTurn((request) => calls('read_file', { path: firstFile(request), offset: 25 }), done()),
    { config: { ada: `terminal: ${JSON.stringify(sshd.settings)}` } },
  );
  await until(await create({ body: longText(100_000) }), 'done');
  expect(firstFile(requests[0]!)).toContain(sshd.at('far'));
  expect(lastText(requests[1]!)).toContain('NEEDLE');
});

test.each([
  ['its first message', { status: 400 }, /^# Task/],
  ['a later message', calls('kanban_block', { reason: 'Wait' }), /^Start many[^]*All of it is in/],
])('a session that is stuck on %s goes on', async (_, opening, heard) => {
  let isStuck = true;
  const { attach, folderOf, requests } = await makeHome(
    within(100_000, () => (isStuck ? opening : done())),
    { config: { default: 'kanban: { failure_limit: 1 }' } },
  );
  const before = await attach();
  const id = await before.create();
  const { runs } = await before.until(id, 'blocked');
  await before.close();
  const history = new Sqlite(join(folderOf('ada'), 'state.db'));
  history
    .prepare(`INSERT INTO messages (session, role, text, rest, created_at) VALUES (?, 'user', ?, ?, 0)`)
    .run(runs[0]!.session, longText(900_000), '{"origin":"runtime"}');
  history.close();

  isStuck = false;
  const after = await attach();
  await after.call('task.unblock', { id });
  await after.until(id, 'done');
  expect(requests).toHaveLength(2);
  expect(requests[1]!.messages.map(({ text }) => text)).toContainEqual(expect.stringMatching(heard));
});

test('a long result that is reported to a chat is cut, and says where it is', async () => {
  const { chat, requests } = await startTeam(
    within(100_000, (request) =>
      request.tools.includes('kanban_complete')
        ? done(longText(500_000))
        : inTurn(calls('kanban_create', { title: 'Look', assignee: 'ada' }), 'Noted.')(request),
    ),
    { config: { ada: 'toolsets: [kanban]' } },
  );
  await chat('Go.');
  const report = () => requests.find((request) => lastText(request).includes('This chat asked'));
  await expect.poll(report).toBeDefined();
  expect(report()!.raw.length).toBeLessThan(100_000);
  expect(lastText(report()!)).toContain('kanban_show gives it');
});

test('the long reports of many subagents are cut, and each can be asked for', async () => {
  const tasks = Array.from({ length: 4 }, () => ({ goal: 'Dig' }));
  const { chat, requests } = await startTeam(
    (request) => {
      if (!request.tools.includes('delegate_task')) return longText(30_000);
      if (request.step === 0) return calls('delegate_task', { tasks });
      const id = /## Subagent (\S+):[^]*Cut from/.exec(lastText(request))?.[1];
      return id ? calls('delegate_task', { action: 'report', id }) : 'Waiting.';
    },
    { config: { ada: 'toolsets: [delegation]' } },
  );
  await chat('Go.');
  const [reports, whole] = requests.slice(-2).map(lastText);
  expect(reports!.match(/Cut from/g)).toHaveLength(4);
  expect(reports!.length).toBeLessThan(65_000);
  expect([reports!.includes('NEEDLE'), whole!.includes('NEEDLE')]).toEqual([false, true]);
});
