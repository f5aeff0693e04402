import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withBackend } from '#backends/index.ts';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { type CheckOptions, runChecks } from '#host/work/tasks/checks/run-checks.ts';
import { chatTarget } from '#host/workspaces/targets/chat-target.ts';
import { backendSpec } from '#host/workspaces/targets/target.ts';
import { temporaryFolder } from '#test/support/cli.ts';

const KEY = 'sk-0123456789-zyxwvutsrq';

function checkFolder(commands: string[], options?: CheckOptions<{ command: string }>) {
  const home = temporaryFolder();
  writeFileSync(join(home, '.env'), `SHOP_KEY=${KEY}\n`);
  const profiles = openProfiles(home, () => {});
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'made.txt'), 'here');
  const checks = commands.map((command) => ({ command }));
  return withBackend(backendSpec(profiles, chatTarget(profiles, 'default')), (backend) =>
    runChecks(profiles, () => backend, folder, checks, options),
  );
}

test('checks run in a folder with no task or run, and every failure is given', async () => {
  expect(await checkFolder(['cat made.txt; exit 3', 'test -f made.txt', 'false'])).toMatchObject([
    { command: 'cat made.txt; exit 3', result: { exitCode: 3, output: 'here' } },
    { command: 'false', result: { exitCode: 1 } },
  ]);
});

test('a check that is stopped has no result, and none starts after it', async () => {
  const stop = new AbortController();
  const started: string[] = [];
  const onStart = ({ command }: { command: string }) => {
    started.push(command);
    setImmediate(() => stop.abort());
  };
  expect(await checkFolder(['sleep 600', 'false'], { signal: stop.signal, onStart })).toEqual([]);
  expect(started).toEqual(['sleep 600']);
});

test.each([
  ['many lines', 'cat'],
  ['one line', "tr '\\n' ' '"],
])('the cut in a long output of %s leaves no part of a secret', async (_, filter) => {
  const [failure] = await checkFolder([`yes ${KEY} | head -n 1000 | ${filter}; echo The end; false`]);
  expect(failure!.result!.output).toMatch(/\[secret:SHOP_KEY]\sThe end$/);
  expect(failure!.result!.output).not.toContain('srq');
});
