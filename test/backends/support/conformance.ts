// What every backend must do.
import { randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import type { Backend, SearchQuery } from '#backends/backend.ts';
import { endScopeThere } from '#backends/index.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { NO_SMALL_DISK, smallDisk } from '#test/support/small-disk.ts';
import {
  countHere,
  countIn,
  type FarSide,
  opened,
  run,
  say,
  sleeper,
  specFor,
  start,
} from './remote-side.ts';

async function search(backend: Backend, query: SearchQuery): Promise<string[]> {
  let found = '';
  const job = await backend.search(query, (chunk) => (found += chunk.toString()));
  await job.ended;
  return found.replaceAll(`${query.path}/`, '').split('\n').filter(Boolean).sort();
}

/** `hosted` is a real service, whose processes cannot be seen from here. */
export function conformance(far: () => FarSide, { hosted = false, hasTerminal = true } = {}): void {
  const open = (): Backend => opened(specFor(far()));
  const watcher = () => {
    const onlooker = hosted ? open() : undefined;
    return async (command: string) =>
      onlooker ? countIn(await say(onlooker, 'ps -axww -o args='), command) : countHere(command);
  };

  test('the directory and exports last between commands, and into a backend opened later', async () => {
    const spec = specFor(far());
    const backend = opened(spec);
    const { user, os, folder } = await backend.describe();
    expect(await say(backend, 'pwd; echo "$GIVEN"; uname -srm')).toBe(`${folder}\nat the start\n${os}\n`);
    expect(user).not.toBe('');

    await run(backend, `mkdir sub && cd sub; export KEPT='a "b"\n$c 中'; unset GIVEN`);
    await run(backend, 'cd /', { workdir: folder });
    const expected = `${folder}/sub\na "b"\n$c 中|gone\n`;
    expect(await say(backend, 'pwd; echo "$KEPT|${GIVEN-gone}"')).toBe(expected);
    expect(await backend.resolve('../x')).toBe(`${folder}/x`);
    expect(await say(opened(spec, backend.shellState()), 'pwd; echo "$KEPT|${GIVEN-gone}"')).toBe(expected);

    await run(backend, 'rmdir "$PWD"');
    await expect(run(backend, 'touch misplaced')).rejects.toThrow('is gone, so the command was not run');
    expect(await say(backend, 'pwd; ls')).toBe(`${folder}\n`);
  });

  test('exit codes and both streams come back, and no command can break the shell', async () => {
    const backend = open();
    expect(await run(backend, 'echo out; echo err >&2; printf last; exit 7')).toEqual({
      code: 7,
      text: 'out\nerr\nlast',
    });
    expect(await run(backend, 'cat; echo no input')).toEqual({ code: 0, text: 'no input\n' });
    expect((await run(backend, 'no-such-program')).code).toBe(127);
    for (const command of ['if then', 'set -e; false', 'exec false', 'echo "open'])
      expect((await run(backend, command)).code).toBeGreaterThan(0);
    expect(await run(backend, `false; echo ${'x'.repeat(20_000)} | wc -c`)).toMatchObject({
      code: 0,
      text: expect.stringContaining('20001'),
    });
  });

  test('stopping a command kills its whole tree, even what lost its parent or ignores signals', async () => {
    const [backend, count, child] = [open(), watcher(), sleeper()];
    const job = start(
      backend,
      `trap '' TERM HUP; (${child} &); env -i ${child} & sh -c '${child}; :' & ${child}; :`,
    );
    await expect.poll(() => count(child)).toBe(4);
    job.stop();
    expect(await job.ended).toEqual({ kind: 'stopped' });
    expect(await count(child)).toBe(0);

    const flood = start(backend, 'yes');
    await expect.poll(() => flood.bytes().length, { interval: 1 }).toBeGreaterThan(0);
    flood.stop();
    expect(await flood.ended).toEqual({ kind: 'stopped' });
    expect(await say(backend, 'echo well')).toBe('well\n');
  });

  test('background processes take input, hold nothing up, and end when the backend closes', async () => {
    const [backend, count, left, doomed] = [open(), watcher(), sleeper(), sleeper()];
    expect(await run(backend, `${left} & ${doomed} & export DOOMED=$!; echo started`)).toEqual({
      code: 0,
      text: 'started\n',
    });
    const echo = start(backend, 'while read -r line; do echo "got $line"; done', { mode: 'background' });
    echo.write('one\n');
    await expect.poll(echo.text).toBe('got one\n');

    await expect.poll(async () => [await count(left), await count(doomed)]).toEqual([1, 1]);
    await run(backend, 'kill $DOOMED');
    await expect.poll(() => count(doomed)).toBe(0);
    await backend.close();
    expect(await echo.ended).toEqual({ kind: 'stopped' });
    expect(await count(left)).toBe(0);
  });

  test('a detached process is noticed and can be ended, and the shell goes on', async () => {
    const [backend, count, detached] = [open(), watcher(), sleeper()];
    await run(backend, 'export KEPT=yes');
    await expect.poll(() => backend.hasProcesses()).toBe(false);

    await run(backend, `(${detached} >/dev/null 2>&1 &)`);
    await expect.poll(() => count(detached)).toBe(1);
    expect(await backend.hasProcesses()).toBe(true);
    await backend.endProcesses();
    expect(await count(detached)).toBe(0);
    expect(await say(backend, 'echo $KEPT')).toBe('yes\n');
  });

  test('files keep every byte and any name, and output carries every byte', async () => {
    const backend = open();
    const { files } = backend;
    const content = randomBytes(1_500_000);
    const name = `-a 'b' "c" $(d) *\\e\n中.bin`;
    const path = await backend.resolve(`new/folder/${name}`);
    await files.write(path, content);
    expect(await files.stat(path)).toEqual({ kind: 'file', size: content.length });
    expect((await files.read(path, 2_000_000)).equals(content)).toBe(true);
    expect(await files.read(path, 10)).toEqual(content.subarray(0, 10));
    const printed = start(backend, 'cat new/folder/*');
    await printed.ended;
    expect(printed.bytes().equals(content)).toBe(true);

    await run(backend, 'cd new/folder; mkdir .inner; mkfifo pipe; echo old >script; chmod 750 script');
    await files.write(await backend.resolve('script'), Buffer.alloc(0));
    expect(await say(backend, 'ls -l script | cut -c1-10; cat script')).toBe('-rwxr-x---\n');
    expect((await files.list(await backend.resolve('.'))).sort()).toEqual([
      name,
      '.inner/',
      'pipe',
      'script',
    ]);
    const kinds = ['.', 'pipe', 'absent'].map(async (entry) => files.stat(await backend.resolve(entry)));
    expect(await Promise.all(kinds)).toEqual([{ kind: 'folder' }, { kind: 'special' }, null]);
    await expect(files.read(await backend.resolve('absent'), 10)).rejects.toThrow('absent');
    await expect(files.write(await backend.resolve('script/under'), Buffer.from('x'))).rejects.toThrow(
      'script',
    );

    const note = () => backend.writeTemporary('note', Buffer.from('for now'));
    const [temporary, another] = await Promise.all([note(), note()]);
    expect(await say(backend, `cat ${temporary}`)).toBe('for now');
    // Only one folder is removed when the backend closes.
    expect(posix.dirname(another)).toBe(posix.dirname(temporary));
  });

  test('a write goes through a link, and leaves the link', async () => {
    const backend = open();
    await run(backend, 'mkdir in; echo old >file; ln -s ../file in/link');
    await backend.files.write(await backend.resolve('in/link'), Buffer.from('new'));
    expect(await say(backend, 'readlink in/link; cat file')).toBe('../file\nnew');
  });

  test.skipIf(hosted || NO_SMALL_DISK)(
    'a write to a nearly full disk fails, and leaves the old file',
    async () => {
      const disk = smallDisk();
      folderWith({ file: 'old' }, disk.path);
      const spec = specFor(far());
      const backend = opened({ ...spec, mounts: [...spec.mounts, { path: disk.path, writable: true }] });
      disk.leave(100_000);
      await expect(backend.files.write(`${disk.path}/file`, randomBytes(809_000))).rejects.toThrow(
        'disk is full',
      );
      expect(textsIn(disk.path)).toEqual({ file: 'old' });
    },
  );

  test('search finds ASCII in a file that is not UTF-8', async () => {
    const backend = open();
    await run(backend, String.raw`printf 'one\ncaf\351 x\n' >latin; printf 'one\ncafé 中 😀\n' >utf8`);
    const path = await backend.resolve('.');
    expect(await search(backend, { path, pattern: 'caf' })).toHaveLength(2);
  });

  test('search finds lines and files, and leaves .git out', async () => {
    const backend = open();
    await run(backend, `mkdir src .git; printf 'one\\nneedle 42\\n' | tee 'src/a b.ts' c.md >.git/d.ts`);
    const path = await backend.resolve('.');
    expect(await search(backend, { path, pattern: 'needle [0-9]+' })).toEqual([
      'c.md:2:needle 42',
      'src/a b.ts:2:needle 42',
    ]);
    expect(await search(backend, { path, glob: '*.ts' })).toEqual(['src/a b.ts']);
    expect(await search(backend, { path, pattern: 'absent' })).toEqual([]);
  });

  test.runIf(hasTerminal)(
    'a terminal is interactive, resizes, reports its exit and takes its children with it',
    async () => {
      const [backend, count, child] = [open(), watcher(), sleeper()];
      let screen = '';
      const terminal = await backend.openTerminal({ columns: 90, rows: 20 });
      terminal.onData((text) => (screen += text));
      terminal.write('echo "$(stty size) in ${PWD##*/}"\r');
      await expect.poll(() => screen).toContain('20 90 in work, ');
      terminal.resize({ columns: 132, rows: 43 });
      terminal.write('until [ "$(stty size)" = "43 132" ]; do sleep 0.05; done; echo re$((1+1))sized\r');
      await expect.poll(() => screen).toContain('re2sized');
      terminal.write(`(trap '' HUP; ${child}; :) &\r`);
      await expect.poll(() => count(child)).toBe(1);
      await terminal.close();
      expect(await count(child)).toBe(0);

      const second = await backend.openTerminal({ columns: 80, rows: 24 });
      second.onData(() => {});
      const exit = new Promise((resolve) => second.onExit(resolve));
      second.write('exit 3\r');
      expect(await exit).toBe(3);
    },
  );

  test('after a drop the command is reported lost, and the next gets the same directory and exports', async () => {
    const [spec, count, child] = [specFor(far()), watcher(), sleeper()];
    const backend = opened(spec);
    await run(backend, 'mkdir sub; cd sub; export KEPT=yes; echo text >file');
    const file = await backend.resolve('file');
    await backend.files.stat(file);
    const job = start(backend, `${child} & until [ -e die ]; do sleep 0.05; done; kill -s KILL 0`);
    const lost = job.ended.catch(String);
    await expect.poll(() => count(child)).toBe(1);
    await (far().drop ? far().drop?.() : run(backend, 'touch die'));
    expect(await lost).toContain('effect of the command is unknown');
    expect(await say(backend, 'echo "${PWD##*/} $KEPT"')).toBe('sub yes\n');
    expect((await backend.files.read(file, 100)).toString()).toBe('text\n');
    await backend.close();
    expect(await count(child)).toBe(0);
  });

  test("another process can end all of a run's processes, and only those", async () => {
    const [spec, count, mine, theirs] = [specFor(far()), watcher(), sleeper(), sleeper()];
    await run(opened(spec), `${mine} &`);
    await run(open(), `${theirs} &`);
    await expect.poll(async () => [await count(mine), await count(theirs)]).toEqual([1, 1]);
    await endScopeThere(spec);
    expect([await count(mine), await count(theirs)]).toEqual([0, 1]);
  });
}
