import { describe, expect, test } from 'vitest';
import { folderWith, repositoryWith } from '#test/support/folders.ts';
import { done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';

const numbered = (count: number) => Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join('');
const FILES = { 'a.txt': numbered(20), 'b.txt': 'b\n' };

/** A task that runs one command a round, and waits for the person's review after each. */
async function inReview(workspace: string, ...rounds: string[]) {
  const team = await startTeam(inTurn(...rounds.flatMap((command) => [shell(command), done()])));
  const id = await team.create({ workspace, reviewer: 'me' });
  await team.until(id, 'review');
  const patches = async (onlyNew = false) =>
    Object.fromEntries(
      (await team.call('task.diffs', { id, onlyNew })).files.map(({ path, diff }) => [
        path,
        diff?.kind === 'patch' ? diff.patch.match(/^[+-](?![+-]{2} ).*/gm) : diff?.kind,
      ]),
    );
  async function sendBack() {
    await team.call('task.sendReview', { id, note: 'Again.' });
    await team.until(id, 'review');
  }
  return { ...team, id, patches, sendBack };
}

describe.each([
  ['a folder', (files: Record<string, string>) => `dir:${folderWith(files)}`],
  ['a worktree', (files: Record<string, string>) => `worktree:${repositoryWith(files).path}`],
])('in %s', (_, workspaceWith) => {
  test('comments on lines reach the agent as one message, with their places and their code', async () => {
    const { id, cli, until, requests } = await inReview(
      workspaceWith(FILES),
      "sed -i 's/line 9$/```nine/' a.txt",
      'true',
    );
    const send = ['kanban', 'request-changes', id];
    expect(await cli.refusal([...send, '--line', 'a.txt:21: Hm'])).toContain(
      'a.txt:21 is no place in that file',
    );
    expect(await cli.refusal([...send, '--line', 'b.txt:1: Hm'])).toContain('did not change b.txt');
    expect(await cli.refusal([...send, '--line', 'a.txt'], { status: 2 })).toContain('Give a file, a line');

    await cli.text([...send, 'Nearly.', '--line', 'a.txt:9-10: Spell it: so', '--old-line', 'a.txt:2: Why?']);
    await until(id, 'review');
    expect(lastText(requests[2]!)).toContain(
      [
        '## Comment from the person',
        'Nearly.',
        '### `a.txt:2`, as it was before your change',
        '```\nline 2\n```',
        'Why?',
        '### `a.txt:9-10`',
        '````\n```nine\nline 10\n````',
        'Spell it: so',
      ].join('\n\n'),
    );
  });

  test('only what is new is what changed since the round that the person last reviewed', async () => {
    const { id, cli, call, patches, sendBack } = await inReview(
      workspaceWith(FILES),
      'echo one >> a.txt; echo c > c.txt; echo d > d.txt',
      'echo two >> a.txt; rm c.txt',
      'echo three >> b.txt',
    );
    expect((await call('task.diffs', { id })).hasEarlierRound).toBe(false);
    expect(await cli.refusal(['kanban', 'diff', id, '--new'])).toContain('no earlier round');

    await sendBack();
    expect(await patches(true)).toEqual({ 'a.txt': ['+two'], 'c.txt': ['-c'] });
    expect(await patches()).toEqual({ 'a.txt': ['+one', '+two'], 'd.txt': ['+d'] });
    expect((await call('task.texts', { id, path: 'a.txt', onlyNew: true })).old).toBe(`${numbered(20)}one\n`);

    await sendBack();
    await call('task.approve', { id });
    expect(await cli.text(['kanban', 'diff', id, '--new', '--stat'])).toBe('modified b.txt\n');
  });

  test('binary, moved, oddly named and oddly encoded files are each shown as what they are', async () => {
    const { patches } = await inReview(
      workspaceWith(FILES),
      String.raw`mv a.txt z.txt; printf '\0\1' > bin; printf '\377\376h\0i\0\n\0' > wide; : > empty; printf 'x \n\n' > 'q "é" *'; echo 'diff --git a/x b/x' > b.txt`,
    );
    expect(await patches()).toEqual({
      'b.txt': ['-b', '+diff --git a/x b/x'],
      bin: 'binary',
      empty: 'same',
      'q "é" *': ['+x ', '+'],
      wide: ['+\uFEFFhi'],
      'z.txt': 'same',
    });
  });

  test('a file that was made executable says so', async () => {
    const { call, id } = await inReview(workspaceWith(FILES), 'chmod +x a.txt; echo c > b.txt');
    const { files } = await call('task.diffs', { id });
    expect(files.map(({ executable }) => executable)).toEqual([true, undefined]);
  });

  test('a secret is masked in the diff, the whole text and the quote', async () => {
    const secret = 'sk-0123456789abcdef';
    const { id, call, show } = await inReview(workspaceWith({ a: `${secret}\n` }), 'echo more >> a', 'true');
    await call('secret.set', { profile: 'ada', key: 'SHOP_KEY', value: secret });
    const { files } = await call('task.diffs', { id });
    expect(files).toMatchObject([
      { masked: true, diff: { patch: expect.stringContaining(' [secret:SHOP_KEY]\n') } },
    ]);
    expect((await call('task.texts', { id, path: 'a' })).new).toBe('[secret:SHOP_KEY]\nmore\n');
    await call('task.sendReview', { id, comments: [{ path: 'a', line: 1, body: secret, quote: secret }] });
    expect((await show(id)).comments[0]!.body).toBe(
      '### `a:1`\n\n```\n[secret:SHOP_KEY]\n```\n\n[secret:SHOP_KEY]',
    );
  });
});

test('what a branch took in from its target between two rounds is not shown as new', async () => {
  const { path, commit } = repositoryWith(FILES);
  const { patches, sendBack } = await inReview(
    `worktree:${path}`,
    'echo one >> a.txt',
    'git -c user.name=a -c user.email=a@example.com merge -q --no-edit main; echo two >> a.txt',
  );
  commit({ 'a.txt': `first\n${FILES['a.txt']}`, 'other.txt': 'x\n' });
  await sendBack();
  expect(await patches(true)).toEqual({ 'a.txt': ['+two'] });
});

test('diffs past the size that was asked for are left out, and can be asked for by name', async () => {
  const { id, call } = await inReview(`dir:${folderWith({})}`, 'echo a > a; echo b > b');
  const { files } = await call('task.diffs', { id, characters: 1 });
  const left = files.filter(({ diff }) => diff === null).map(({ path }) => path);
  expect(left).toHaveLength(1);
  expect((await call('task.diffs', { id, paths: left })).files).toMatchObject([{ diff: { kind: 'patch' } }]);
});

test('a review of finished work reopens it, and an empty one is refused', async () => {
  const { id, call, until } = await inReview(`dir:${folderWith({})}`, 'echo a > a', 'echo b > a');
  await call('task.approve', { id });
  await expect(call('task.sendReview', { id })).rejects.toThrow('Say what should change');
  await call('task.sendReview', { id, comments: [{ path: 'a', line: 1, body: 'Make it b.' }] });
  expect((await until(id, 'review')).runs).toHaveLength(2);
});
