import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import type { Params } from '#shared/api/index.ts';
import { asTold, folderWith, repositoryWith, textsIn, told } from '#test/support/folders.ts';
import { agentOf, calls, done, inTurn, startTeam } from '#test/support/team.ts';
import { make, resultsIn, waitForAll } from '../goals/scripts.ts';

async function goalInShop(lead: (path: string) => Script, settings: Partial<Params<'project.add'>> = {}) {
  const repository = repositoryWith({ 'src/cart.txt': 'A cart' });
  const { path } = repository;
  const team = await startTeam((request) => (agentOf(request) === 'lead' ? lead(path) : asTold)(request), {
    agents: ['lead', 'bob'],
    config: { lead: 'toolsets: [kanban]' },
  });
  await team.call('project.add', { path, name: 'shop', ...settings });
  const { id } = await team.call('goal.create', { text: 'Sell more', project: 'shop', start: true });
  const phase = async () => (await team.call('goal.show', { id })).phase;
  return { ...team, ...repository, id, phase };
}

const twoTasks = (last: Script) =>
  inTurn(make('A', told('echo a > a.txt')), make('B', told('echo b > b.txt')), waitForAll, last);

test('the lead lists, searches and reads the project, and has no tool to write there', async () => {
  const { until, id, requests, path } = await goalInShop((path) =>
    inTurn(
      calls('search_files', { pattern: '*', target: 'files', path }),
      calls('search_files', { pattern: 'cart', path }),
      calls('read_file', { path: `${path}/src/cart.txt` }),
      calls('write_file', { path: `${path}/src/cart.txt`, content: '' }),
      done(),
    ),
  );
  await until(id, 'done');
  expect(requests[0]!.messages[0]!.text).toContain('side by side, each in a git worktree');
  expect(resultsIn(requests.at(-1)!)).toEqual([
    expect.stringContaining('src/cart.txt'),
    expect.stringContaining('A cart'),
    expect.stringContaining('A cart'),
    expect.stringContaining('write_file'),
  ]);
  expect(textsIn(path)).toEqual({ 'src/cart.txt': 'A cart' });
});

test('the values of a `.env` that worktrees get are masked for the lead too, before any has a copy', async () => {
  const { path } = repositoryWith({ '.gitignore': '.env', name: 'corner-shop-2031' });
  folderWith({ '.env': 'PAY_KEY=pay-0123456789abcdef\nNAME=corner-shop-2031' }, path);
  const team = await startTeam(inTurn(calls('read_file', { path: `${path}/.env` }), done()), {
    agents: ['lead'],
  });
  await team.call('project.add', { path, name: 'shop', copy: ['.env'] });
  const { id } = await team.call('goal.create', { text: 'Sell more', project: 'shop', start: true });
  await team.until(id, 'done');
  expect(resultsIn(team.requests.at(-1)!)).toEqual(['1\tPAY_KEY=[secret:PAY_KEY]\n2\tNAME=corner-shop-2031']);
});

test('with auto, the lead is woken once, when the work is merged', async () => {
  const { until, id, phase, requests } = await goalInShop(
    (path) => twoTasks(() => done(Object.keys(textsIn(path)).sort().join())),
    { merge: 'auto', checks: ['test -f src/cart.txt'] },
  );
  expect((await until(id, 'done')).task.summary).toBe('a.txt,b.txt,src/cart.txt');
  expect(requests.filter((request) => agentOf(request) === 'lead')).toHaveLength(4);
  expect(await phase()).toBe('done');
});

test('with ask, the goal waits for one yes, and is done when that has merged it all', async () => {
  const { until, id, call, phase, git } = await goalInShop(() => twoTasks(() => done()));
  await until(id, 'done');
  expect(await phase()).toBe('unmerged');
  await expect.poll(() => call('inbox.list', {})).toMatchObject([{ kind: 'merge', task: id }]);
  await call('inbox.approve', { id: (await call('inbox.list', {}))[0]!.id });
  await expect.poll(phase).toBe('done');
  expect(git('ls-tree', '--name-only', 'main')).toBe('a.txt\nb.txt\nsrc');
});
