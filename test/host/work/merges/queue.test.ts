import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lacks, NO_SANDBOX } from '#test/backends/support/engines.ts';
import { SSHD, startSshd } from '#test/backends/support/sshd.ts';
import { textsIn } from '#test/support/folders.ts';
import { mergeNow } from '#test/support/merge-now.ts';
import { coded, linesOf, mergingTeam } from '#test/support/merges.ts';
import { agentOf, lastText, NO_APPROVALS } from '#test/support/team.ts';

const NOT_BOTH = 'if [ -e x ] && [ -e y ]; then echo "x and y clash"; exit 1; fi';

test('tasks that wait together are checked once, by `kanban merge`, with no model call', async () => {
  const team = await mergingTeam({ project: { checks: ['echo * >> $LOG'] } });
  const ids = await Promise.all([team.finished('touch x'), team.finished('touch y', { assignee: 'bob' })]);
  await team.close();
  writeFileSync(team.log, '');
  const asked = team.requests.length;

  expect(await team.cli.json(['kanban', 'merge', ...ids])).toEqual(
    ids.map((id) => ({ branch: `troupe/${id}`, into: 'main' })),
  );
  expect([linesOf(team.log), team.requests.length]).toEqual([['a x y'], asked]);
  expect([Object.keys(textsIn(team.path)), team.git('status', '--porcelain')]).toEqual([['a', 'x', 'y'], '']);
  expect(team.git('worktree', 'list')).not.toContain('merge-');
  expect(await team.cli.json(['kanban', 'merge', ids[0]!])).toEqual({
    branch: `troupe/${ids[0]}`,
    into: 'main',
  });
  const { call } = await team.attach();
  await expect(call('terminal.open', { place: { task: ids[0]! } })).rejects.toThrow('has been removed');
});

test('of two branches that pass alone and fail together, one is sent back, and `kanban run` sees it mended', async () => {
  const team = await mergingTeam({ project: { checks: [NOT_BOTH] } });
  const x = await team.finished('touch x');
  const y = await team.finished('', coded('touch y', 'mv y z'));
  await team.close();
  const asked = team.requests.length;

  const { status, stdout, stderr } = await team.cli.run(['kanban', 'merge', x, y]);
  expect([status, stdout, team.requests.length]).toEqual([1, `Merged troupe/${x} into main.\n`, asked]);
  expect(stderr).toMatch(/fails together with main.*x and y clash.*back with its agent/s);
  expect(team.git('ls-tree', '--name-only', 'main')).toBe('a\nx');

  await team.cli.text(['kanban', 'run']);
  expect(lastText(team.requests[asked]!)).toContain('\nx and y clash\n');
  expect(team.git('ls-tree', '--name-only', 'main')).toBe('a\nx\nz');
});

test('work may not break the check of a task that was merged beside it, and comes to the Inbox once out of tries', async () => {
  const team = await mergingTeam({ config: { default: 'kanban: { check_limit: 1 }' } });
  const [x, y] = await Promise.all([
    team.finished('touch x', { checks: [NOT_BOTH], title: 'Add x' }),
    team.finished('touch y'),
  ]);
  await mergeNow(team.call, x);
  await expect(mergeNow(team.call, y)).rejects.toThrow('belongs to “Add x”');

  await expect
    .poll(team.inbox)
    .toMatchObject([{ task: y, detail: { step: 'returned', output: 'x and y clash' } }]);
  const { task, runs } = await team.show(y);
  expect([task.status, task.merge?.state, runs.length]).toEqual(['done', 'returned', 2]);
  expect(team.git('ls-tree', '--name-only', 'main')).toBe('a\nx');
});

test('a conflict goes back to the same conversation, and its resolution is reviewed again', async () => {
  const team = await mergingTeam();
  const id = await team.finished('', {
    ...coded('echo agent > a', 'grep -q person a && echo both > a'),
    reviewer: 'rev',
  });
  team.commit({ a: 'person\n' });
  await expect(mergeNow(team.call, id)).rejects.toThrow('conflicts with main in: a. Nothing was merged');

  await team.reaches(id, 'merged');
  const { runs } = await team.show(id);
  expect(runs.map(({ profile, session }) => [profile, session])).toEqual(
    [0, 1, 0, 1].map((at) => [runs[at]!.profile, runs[at]!.session]),
  );
  expect(lastText(team.requests.findLast((request) => agentOf(request) === 'rev')!)).toContain(
    'conflicts with main',
  );
  expect(textsIn(team.path)).toEqual({ a: 'both\n' });
});

test('a child waits while its parent is sent back, and is not sent back itself', async () => {
  const team = await mergingTeam();
  const parent = await team.finished('', coded('echo agent > a', 'echo both > a'));
  const child = await team.finished('touch c', { parents: [parent] });
  team.commit({ a: 'person\n' });
  await team.call('merge.queue', { ids: [child, parent] });

  await team.reaches(child, 'merged');
  expect([(await team.show(child)).runs.length, textsIn(team.path)]).toEqual([1, { a: 'both\n', c: '' }]);
});

test('a target that is red by itself is said once, sends nobody back, and the queue goes on when it is mended', async () => {
  const team = await mergingTeam({ project: { checks: ['test ! -e broken'] } });
  const ids = await Promise.all([team.finished('touch x'), team.finished('touch y')]);
  team.commit({ broken: '' });
  const asked = team.requests.length;
  await team.call('merge.queue', { ids });
  await team.call('merge.wait', { ids });
  expect(await team.inbox()).toMatchObject([
    {
      message: expect.stringContaining('main fails its checks by itself'),
      detail: { tasks: expect.arrayContaining(ids) },
    },
  ]);

  team.git('revert', '--no-edit', 'HEAD');
  // Git is asked, not Troupe, which has to notice by itself.
  await expect.poll(() => team.git('ls-tree', '--name-only', 'main')).toBe('a\nx\ny');
  expect([await team.inbox(), team.requests.length]).toEqual([[], asked]);
});

test('a task’s own check is blamed on the target only if it passed where the task began', async () => {
  const team = await mergingTeam();
  const [general, own] = await Promise.all([
    team.finished('touch x', { checks: ['test ! -e broken'] }),
    team.finished('touch y', { checks: ['test -e y -a ! -e broken'] }),
  ]);
  await team.close();
  team.commit({ broken: '' });
  const { call } = await team.attach('command');
  await expect(mergeNow(call, general)).rejects.toThrow('main fails its checks by itself');
  await expect(mergeNow(call, own)).rejects.toThrow('fails together with main');
});

test('with `auto`, work is merged into the project’s branch once it is approved, and not before', async () => {
  const team = await mergingTeam({ project: { merge: 'auto', reviewer: 'me', branch: 'main' } });
  team.git('checkout', '-qb', 'aside');
  const id = await team.create(coded('touch x'));
  expect((await team.until(id, 'review')).task.merge).toBeNull();

  await team.call('inbox.approve', { id: (await team.inbox())[0]!.id });
  await expect.poll(() => team.git('ls-tree', '--name-only', 'main')).toBe('a\nx');
  expect(Object.keys(textsIn(team.path))).toEqual(['a']);
});

test.for([
  ['goes to the branch that it began on', false],
  ['waits for a yes once that branch is gone', true],
] as const)('when the person has changed branch, `auto` work %s', async ([, isDeleted]) => {
  const team = await mergingTeam({ project: { merge: 'auto', reviewer: 'me' } });
  team.git('checkout', '-qb', 'feature');
  team.commit({ unfinished: '' });
  const id = await team.create(coded('touch x'));
  await team.until(id, 'review');
  team.git('checkout', '-q', 'main');
  if (isDeleted) team.git('branch', '-D', 'feature');

  await team.call('inbox.approve', { id: (await team.inbox())[0]!.id });
  await expect
    .poll(async () => (await team.show(id)).task.merge)
    .toEqual(isDeleted ? { state: 'unmerged', into: 'main' } : { state: 'merged', into: 'feature' });
  expect(team.git('ls-tree', '--name-only', 'main')).toBe('a');
});

test.skipIf(NO_SANDBOX)(
  'tasks under different policies are not checked together, and each is checked in its own sandbox',
  async () => {
    const team = await mergingTeam({ config: { bob: 'terminal: { network: false }' } });
    const check = `echo * >> ${team.log}; true`;
    const ids = [
      await team.finished('touch x', { checks: [check] }),
      await team.finished('touch y', { checks: [`${check}; true`], assignee: 'bob' }),
    ];
    writeFileSync(team.log, '');
    await team.call('merge.queue', { ids });
    await team.call('merge.wait', { ids });
    expect([linesOf(team.log), team.git('ls-tree', '--name-only', 'main')]).toEqual([['a x'], 'a\nx\ny']);
  },
);

test('a revert goes through the checks, keeps later work, and can be merged again', async () => {
  const team = await mergingTeam({ project: { checks: ['test -e x -o ! -e needs-x'] } });
  const id = await team.finished('touch x');
  await mergeNow(team.call, id);
  team.commit({ 'needs-x': '', later: '' });
  expect(await team.cli.refusal(['kanban', 'revert', id])).toContain('main fails without it');
  expect(await team.stateOf(id)).toBe('merged');

  team.git('rm', '-q', 'needs-x');
  team.commit();
  await team.cli.text(['kanban', 'revert', id]);
  expect([await team.stateOf(id), Object.keys(textsIn(team.path))]).toEqual(['unmerged', ['a', 'later']]);

  await mergeNow(team.call, id);
  expect(Object.keys(textsIn(team.path))).toEqual(['a', 'later', 'x']);
});

test('a merged task keeps its diff', async () => {
  const team = await mergingTeam();
  const id = await team.finished('echo agent > a');
  await mergeNow(team.call, id);
  writeFileSync(join(team.path, 'a'), 'later\n');
  team.commit();
  expect(await team.call('task.diff', { id, path: 'a' })).toMatchObject({
    patch: expect.stringContaining('-base\n+agent'),
  });
});

test('the set-up runs in the trial, and work that breaks it is sent back', async () => {
  const team = await mergingTeam({
    files: { '.gitignore': 'deps\n' },
    project: { setup: 'test ! -e y && touch deps', checks: ['test -e deps'] },
  });
  const [x, y] = await Promise.all([team.finished('touch x'), team.finished('touch y')]);
  await mergeNow(team.call, x);
  await expect(mergeNow(team.call, y)).rejects.toThrow(/fails together with main.*The set-up/);
});

test('conflict markers that were put in the worktree after the task finished are not merged', async () => {
  const team = await mergingTeam();
  const id = await team.finished('touch x');
  writeFileSync(
    join((await team.show(id)).task.workspace!, 'a'),
    '<<<<<<< ours\n1\n=======\n2\n>>>>>>> theirs\n',
  );
  await expect(mergeNow(team.call, id)).rejects.toThrow('Conflict markers are left in: a');
});

test.skipIf(lacks(SSHD))('a repository on another machine is checked and merged there', async () => {
  const side = await startSshd();
  onTestFinished(async () => void (await side.stop()));
  const team = await mergingTeam({
    config: { ada: `terminal: ${JSON.stringify(side.settings)}\n${NO_APPROVALS}` },
  });
  const id = await team.finished('', {
    ...coded('echo agent > a', 'echo both > a'),
    checks: [`pwd >> ${team.log}`],
  });
  team.commit({ a: 'person\n' });
  await team.call('merge.queue', { ids: [id] });

  await team.reaches(id, 'merged');
  expect(linesOf(team.log).at(-1)).toContain(side.at('far/.troupe-work/merge-'));
  expect([textsIn(team.path), team.git('status', '--porcelain')]).toEqual([{ a: 'both\n' }, '']);
});
