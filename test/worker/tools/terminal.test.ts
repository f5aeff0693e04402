import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isAlive } from '#test/support/processes.ts';
import { failure, toolBench } from '#test/support/tools.ts';

test('the directory and exports persist in their own conversation, and a workdir does not', async () => {
  const { sh, tool, at, folder, conversation } = await toolBench();
  await sh('mkdir -p a/b && cd a && export MOOD="calm \'n\' quiet"');
  expect(await sh('pwd', { workdir: 'b' })).toBe(at('a/b'));
  expect(await sh('echo "$PWD $MOOD"')).toBe(`${at('a')} calm 'n' quiet`);
  expect(await conversation().sh('echo "$PWD:$MOOD"')).toBe(`${folder}:`);
  expect(await tool('terminal', { command: 'pwd', workdir: 'gone' })).toMatchObject(
    failure(/a\/gone does not exist/),
  );
  expect(await tool('terminal', { command: 'echo out; echo err >&2; exit 3' })).toEqual({
    text: 'out\nerr\n[Exit code 3]',
    isError: true,
    display: { kind: 'command', exitCode: 3 },
  });

  rmSync(at('a'), { recursive: true });
  expect(await tool('terminal', { command: 'touch stray' })).toMatchObject(
    failure(/is gone, so the command was not run/),
  );
  expect(existsSync(at('stray'))).toBe(false);
  expect(await sh('echo "$PWD $MOOD"')).toBe(`${folder} calm 'n' quiet`);
});

test('conversations that change PATH at the same time each keep their own', async () => {
  const { conversation } = await toolBench();
  const names = ['one', 'two', 'three'];
  const paths = await Promise.all(
    names.map(async (name) => {
      const { sh } = conversation();
      await sh(`export PATH=/${name}:$PATH`);
      return sh('echo "$PATH"');
    }),
  );
  expect(paths.map((path) => path.match(/\/(one|two|three):/g))).toEqual(names.map((name) => [`/${name}:`]));
});

test('a command returns though its child holds the output open, and a timeout kills the whole tree', async () => {
  const { sh, tool, at } = await toolBench();
  expect(await sh('sleep 600 & echo started')).toBe('started');
  expect(await sh('cat; echo "no input"')).toBe('no input');

  const command = `sh -c 'trap "" TERM; sleep 600 & echo $! >pid; wait' & until [ -s pid ]; do sleep 0.01; done; echo so far; wait`;
  expect(await tool('terminal', { command, timeout: 3 })).toMatchObject(
    failure(/^so far\n\[Timed out after 3 s/),
  );
  expect(isAlive(readFileSync(at('pid'), 'utf8'))).toBe(false);
});

test('long output keeps its head and tail in whole characters, and binary output is summarised', async () => {
  const { sh } = await toolBench();
  const long = await sh('echo first; yes 汉字 | head -c 7000000; echo last');
  expect(Buffer.byteLength(long)).toBeLessThan(31_000);
  expect(long).toMatch(/^first\n汉字\n[^\uFFFD]+\nlast$/);
  const [, spill = ''] = /The first 4194304 bytes are in (\S+)/.exec(long) ?? [];
  expect(statSync(spill).size).toBe(4_194_304);

  expect(await sh('head -c 5000 /dev/zero')).toMatch(
    /^\[5000 bytes of binary output\. The whole output is in \S+\]$/,
  );
  expect(await sh(String.raw`printf '\033[31m\346'; sleep 0.05; printf '\261\211\033[0m'`)).toBe('汉');
});

test('code runs in the shell’s directory and imports from it', async () => {
  const { sh, tool, at } = await toolBench();
  mkdirSync(at('app'));
  writeFileSync(at('app/answer.py'), 'value = 42');
  writeFileSync(at('app/answer.mjs'), 'export const value = 42;');
  await sh('cd app');
  const run = (language: string | undefined, code: string) => tool('execute_code', { code, language });

  expect((await run(undefined, `import answer\nprint(f"'$HOME' {answer.value} 汉")`)).text).toBe(
    "'$HOME' 42 汉",
  );
  const javascript = "import { value } from './answer.mjs';\nconsole.log(`${await value}`)";
  expect((await run('javascript', javascript)).text).toBe('42');
  expect(await run('python', 'print("before")\n1/0')).toMatchObject(failure(/^before\n.*ZeroDivisionError/s));

  await sh('export PATH=/nowhere');
  expect(await run('python', 'print(1)')).toMatchObject(failure(/has no python interpreter/));
  expect((await run('javascript', javascript)).text).toBe('42');
});

test('a python3 that only points to the Store is passed over', async () => {
  const { sh, tool, at } = await toolBench();
  const stub = '#!/bin/sh\necho "Python was not found"; exit 49';
  const launcher = `#!/bin/sh\nshift; exec ${await sh('command -v python3')} "$@"`;
  for (const [name, script] of Object.entries({ python3: stub, python: stub, py: launcher }))
    writeFileSync(at(name), script, { mode: 0o755 });
  await sh('export PATH="$PWD:$PATH"');
  expect((await tool('execute_code', { code: 'print(6 * 7)' })).text).toBe('42');
});

test('the Python of an active environment runs, which on Windows has no python3, and never a Python 2', async () => {
  const { sh, tool, at } = await toolBench();
  const real = await sh(`python3 -c 'import sys; print(sys.executable)'`);
  const which = async () =>
    (await tool('execute_code', { code: 'import os; print(os.environ.get("OF"))' })).text;
  writeFileSync(at('python'), `#!/bin/sh\nOF=venv exec ${real} "$@"`, { mode: 0o755 });
  await sh('export PATH="$PWD:$PATH" VIRTUAL_ENV="$PWD"');
  expect(await which()).toBe('venv');
  writeFileSync(at('python'), `#!/bin/sh\ncase "$*" in *end=*) exit 1 ;; esac; OF=two exec ${real} "$@"`);
  expect(await which()).toBe('None');
});

test('a changed PATH is kept where `command -p` replaces it, as in bash 3.2', async () => {
  const { sh } = await toolBench();
  const old = 'command() { if [ "$1" = -p ]; then shift; PATH=/usr/bin:/bin "$@"; else "$@"; fi; }';
  await sh(`${old}; export PATH="/venv/bin:$PATH"`);
  expect(await sh('echo "$PATH"')).toMatch(/^\/venv\/bin:/);
});
