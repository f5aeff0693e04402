import { execFileSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith, repositoryWith } from '#test/support/folders.ts';
import { readyReserves } from '#test/support/reserves.ts';
import { done, shell } from '#test/support/team.ts';
import { compare, medians, timed } from './support/figures.ts';
import { startGateway } from './support/home.ts';

const [SOURCES, PACKAGES, FILES_EACH] = [2000, 100, 60];
const SETUP = 'npm ci --offline --no-audit --no-fund';

const filesIn = (folder: string, count: number): Record<string, string> =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [
      `${folder}/${at % 20}/${at}.js`,
      `exports.${basename(folder)} = ${at};\n`.repeat(60),
    ]),
  );

/** Its dependencies are tarballs in the repository, so that `npm ci` needs no registry. */
function project() {
  const folder = folderWith({ '.gitignore': 'node_modules/\n.env\n', ...filesIn('src', SOURCES) });
  const names = Array.from({ length: PACKAGES }, (_, at) => `p${at}`);
  for (const name of names) {
    const source = folderWith({
      'package/package.json': JSON.stringify({ name, version: '1.0.0' }),
      ...filesIn(`package/${name}`, FILES_EACH),
    });
    execFileSync('tar', ['-czf', join(folder, `${name}.tgz`), '-C', source, 'package']);
  }
  const dependencies = Object.fromEntries(names.map((name) => [name, `file:${name}.tgz`]));
  folderWith({ 'package.json': JSON.stringify({ name: 'shop', dependencies }) }, folder);
  execFileSync('npm', ['install', '--offline', '--no-audit', '--no-fund'], { cwd: folder });
  return repositoryWith({ '.env': 'KEY=0123456789abcdef\n' }, folder);
}

test('worktree', async () => {
  const { path, git } = project();
  let ran = Promise.withResolvers<string>();
  const team = await startGateway(({ step, messages }) => {
    if (step === 0) return shell('ls node_modules/p0/package.json .env');
    ran.resolve(messages.at(-1)!.text);
    return done();
  });
  await team.call('project.add', { path, setup: SETUP, checks: [], copy: ['.env'] });

  async function firstCommand(): Promise<number> {
    ran = Promise.withResolvers();
    let id = '';
    const ms = await timed(async () => {
      id = await team.create({ project: basename(path) });
      expect(await ran.promise).toBe('.env\nnode_modules/p0/package.json');
    });
    await team.until(id, 'done');
    await expect.poll(() => readyReserves(team.home), { timeout: 120_000 }).toHaveLength(1);
    return ms;
  }
  const first = await firstCommand();
  const { reserved, byHand } = await medians(3, {
    reserved: firstCommand,
    byHand: () =>
      timed(() => {
        const folder = join(temporaryFolder(), 'tree');
        git('worktree', 'add', '--quiet', '--detach', folder);
        execFileSync('sh', ['-c', SETUP], { cwd: folder });
      }),
  });
  compare('New task → first command, dependencies in place', reserved, ['worktree and set-up', byHand], 0.25);
  compare('The same for a project’s first task', first, ['worktree and set-up', byHand]);
});
