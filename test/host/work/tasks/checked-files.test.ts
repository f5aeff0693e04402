// "Checked" belongs to the exact files that were checked.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';
import { asTold, folderWith, repositoryWith, told } from '#test/support/folders.ts';
import { calls, done, inTurn, lastText, mayWrite, shell, startTeam } from '#test/support/team.ts';

const until = (path: string): string => `until [ -e ${path} ]; do sleep 0.02; done`;

/** A check that reads `answer`, and does not end before somebody else has acted on that. */
function race(deed: string) {
  const signals = temporaryFolder();
  return {
    signals,
    meddler: `${until(`${signals}/read`)}; ${deed}; touch ${signals}/acted`,
    check: `grep -q 42 answer && test ! -e extra && touch ${signals}/read && ${until(`${signals}/acted`)}`,
  };
}

const detached = (command: string) => shell(`(${command}) >/dev/null 2>&1 &`);
const managed = (command: string) => calls('terminal', { command, background: true });

test.each([
  ['a background process rewrites', managed, 'echo 0 > answer', 'answer'],
  ['a detached process rewrites', detached, 'echo 0 > answer', 'answer'],
  ['a detached process adds', detached, 'touch extra', 'extra'],
])('a pass does not count when %s a file behind the check', async (_, start, deed, path) => {
  const { signals, meddler, check } = race(deed);
  const team = await startTeam(
    inTurn(shell('echo 42 > answer'), start(meddler), done(), shell('echo 42 > answer; rm -f extra'), done()),
    { config: { ada: mayWrite(signals) } },
  );
  const id = await team.create({ checks: [check] });

  const { task } = await team.until(id, 'done');
  expect(lastText(team.requests[3]!)).toContain(`these files changed while they ran: ${path}.`);
  expect(task.verdict).toBe('passed');
  expect(readFileSync(join(task.workspace!, 'answer'), 'utf8')).toBe('42\n');
});

test('a pass does not count when the person saves a file behind the check', async () => {
  const { signals, check } = race('');
  const folder = folderWith({ answer: '42' });
  const team = await startTeam(() => done(), {
    config: { default: 'kanban: { check_limit: 1 }', ada: mayWrite(signals) },
  });
  const id = await team.create({ workspace: `dir:${folder}`, checks: [check] });
  await expect.poll(() => readFileSync(join(signals, 'read'), 'utf8')).toBe('');
  writeFileSync(join(folder, 'answer'), '0');
  writeFileSync(join(signals, 'acted'), '');

  await team.until(id, 'blocked');
  expect((await team.call('task.receipt', { id })).verdict).toBe('failed');
});

test('a task whose files will not hold still is done, but not checked', async () => {
  const team = await startTeam(asTold);
  // The second run rewrites a file that the first left alone, as somebody else might.
  const check = 'if [ -s first ]; then echo x > second; else echo x > first; fi';
  const id = await team.create({ ...told('touch first second'), checks: [check] });
  expect((await team.until(id, 'done')).task.verdict).toBe('unchecked');
});

test('a check that makes new files passes at its first run', async () => {
  const team = await startTeam(asTold);
  const id = await team.create({ ...told('echo 42 > answer'), checks: ['mkdir out && cp answer out'] });
  expect((await team.until(id, 'done')).task.verdict).toBe('passed');
});

test('a check whose output differs at each run passes, also beside a background process', async () => {
  const team = await startTeam(inTurn(shell('echo 0 > log'), managed('sleep 600'), done()));
  const id = await team.create({ checks: ['echo $$ >> log; touch report.$$'] });
  expect((await team.until(id, 'done')).task.verdict).toBe('passed');
});

test('a check can use the agent’s process, and write what git ignores', async () => {
  const { path } = repositoryWith({ '.gitignore': 'dist\n*.pid\n' });
  const team = await startTeam(inTurn(shell('sleep 600 >/dev/null 2>&1 & echo $! > server.pid'), done()));
  const check = 'grep -q sleep /proc/$(cat server.pid)/cmdline && mkdir dist && date > dist/stamp';
  const id = await team.create({ workspace: `dir:${path}`, checks: [check] });
  expect((await team.until(id, 'done')).task.verdict).toBe('passed');
});

test('the verdict follows the files through an undo and a redo', async () => {
  const team = await startTeam(asTold);
  const id = await team.create({ ...told('echo 42 > answer; touch notes'), checks: ['cat answer'] });
  await team.until(id, 'done');
  const verdict = async () => (await team.show(id)).task.verdict;

  await team.call('task.undo', { id, paths: ['answer'] });
  expect(await verdict()).toBe('unchecked');
  await team.call('task.redo', { id });
  expect(await verdict()).toBe('passed');
  await team.call('task.undo', { id });
  await team.call('task.clean', { id });
  expect(await verdict()).toBe('unchecked');
});

test('an agent that goes on is told which of its edits are gone, and which are back', async () => {
  const team = await startTeam((request) => (request.step === 0 ? shell('touch a b c') : done()));
  const id = await team.create();
  async function goOn() {
    await team.call('task.reopen', { id });
    await team.until(id, 'done');
    return lastText(team.requests.at(-1)!);
  }
  await team.until(id, 'done');

  await team.call('task.undo', { id, paths: ['a', 'b'] });
  expect(await goOn()).toMatch(/are gone[^]*\n- a \(added\)\n- b \(added\)(?!\n- c)/);
  await team.call('task.redo', { id });
  expect(await goOn()).toMatch(/are back[^]*\n- a \(added\)\n- b \(added\)(?!\n- c)/);
  expect(await goOn()).not.toMatch(/are (gone|back)/);
});
