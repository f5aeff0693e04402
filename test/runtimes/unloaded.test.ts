import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { temporaryFolder, WORKER } from '#test/support/cli.ts';
import { done, inTurn, makeHome, shell } from '#test/support/team.ts';
import { root } from '../../build/script.js';

test('Troupe’s own loop does a task in a build that lacks the protocol and its SDK', async () => {
  const [built, copy] = [dirname(WORKER), temporaryFolder()];
  const [kept, leftOut] = [join(copy, 'out/main'), [] as string[]];
  mkdirSync(kept, { recursive: true });
  for (const name of ['node_modules', 'resources']) symlinkSync(join(root, name), join(copy, name));
  for (const name of readdirSync(built).filter((it) => /\.js(on)?$/.test(it))) {
    if (/["']session\/(new|prompt)["']/.test(readFileSync(join(built, name), 'utf8'))) leftOut.push(name);
    else copyFileSync(join(built, name), join(kept, name));
  }
  expect(leftOut).not.toEqual([]);

  const { home, cli, createByCommand } = await makeHome(inTurn(shell('true'), done()));
  const id = await createByCommand();
  await promisify(execFile)(process.execPath, [join(kept, 'cli.js'), 'kanban', 'run'], {
    env: { ...process.env, TROUPE_HOME: home },
  });
  expect(await cli.json(['kanban', 'show', id])).toMatchObject({ task: { status: 'done' } });
});
