// What still asks in a sandbox, and where an approved command then runs. Each is aimed at a temporary home.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '#shared/workspace.ts';
import { countHere, sleeper } from '#test/backends/support/remote-side.ts';
import { asTold, folderWith, repositoryWith, told, textsIn } from '#test/support/folders.ts';
import { NO_SANDBOX, plantPerson, sandboxBench } from '#test/support/sandbox.ts';
import { calls, done, inTurn, NO_APPROVALS, shell, startTeam } from '#test/support/team.ts';

/** Prints where it runs. */
const WHERE = 'sh where.sh';
const WHERE_FILE = { 'where.sh': 'if [ -r ~/.ssh/id_ed25519 ]; then echo outside; else echo inside; fi' };

async function bench(config = '') {
  const it = await sandboxBench({ config });
  folderWith(WHERE_FILE, it.workspace);
  return it;
}

describe.skipIf(NO_SANDBOX)('in a sandbox', () => {
  test('a refused write names its path and the way to ask, and the command can be allowed once', async () => {
    const { sh, approve, workspace, person } = await bench();
    folderWith({ 'save.sh': 'echo saved > ~/Documents/new.txt' }, workspace);
    const file = join(person, 'Documents/new.txt');
    expect((await sh('sh save.sh')).text).toContain(
      `[The sandbox does not let you write ${file}. If you need it, call terminal with unsandboxed: true`,
    );

    const asking = await sh('sh save.sh', { unsandboxed: true, reason: 'To save the report.' });
    const needs = [{ path: join(person, 'Documents'), access: 'write' }];
    expect(asking.asked).toMatchObject({
      risks: ['unsandboxed'],
      outside: true,
      reason: 'To save the report.',
      needs,
    });
    expect(existsSync(file)).toBe(false);
    await approve(asking);
    expect(readFileSync(file, 'utf8')).toBe('saved\n');
    expect((await sh(WHERE)).text).toBe('inside');
  });

  test('a path that is allowed from now on keeps the command inside, and asks no more', async () => {
    const { sh, tool, approve, person } = await bench();
    const asking = await sh(`echo one > ~/Documents/one.txt; ${WHERE}`);
    expect(asking.asked).toMatchObject({ risks: ['outside'], outside: true });
    expect((await approve(asking, { paths: true })).text).toBe('inside');
    expect((await tool('write_file', { path: '~/Documents/two.txt', content: 'two' })).asked).toBeUndefined();
    expect(['one', 'two'].map((name) => existsSync(join(person, `Documents/${name}.txt`)))).toEqual([
      true,
      true,
    ]);
  });

  test('neither the home folder, a hidden folder nor Troupe’s own files are offered for good', async () => {
    const { sh, deny, call, home } = await bench();
    for (const command of [
      'echo x > ~/new.txt',
      'echo x >> ~/.ssh/authorized_keys',
      `cat ${home}/profiles/bob/.env`,
    ]) {
      const asking = await sh(command);
      expect(asking.asked).toMatchObject({ outside: true });
      await expect(call('inbox.approve', { id: asking.id, paths: true })).rejects.toThrow('offers no path');
      await deny(asking);
    }
  });

  test.for([
    ['rm -r src', undefined],
    ['git reset --hard; git clean -fd', undefined],
    ['rm -rf /tmp/work "$XDG_CACHE_HOME/pip"', undefined],
    ['pkill -9 nothing-of-this-name', undefined],
    ['"$(cat program)" > "$(cat target)"', undefined],
    ['rm -rf .git', 'inside'],
    ['sqlite3 app.db "DROP TABLE users"', 'inside'],
    ['rm -r ~/Documents', 'outside'],
    ['git push --force', 'outside'],
    ['npm publish', 'outside'],
    ['ssh example.invalid rm -rf /tmp/work', 'outside'],
  ])('%s asks: %s', async ([command, side]) => {
    const { sh, workspace } = await bench();
    folderWith({ 'src/a.txt': 'a', '.git/HEAD': '' }, workspace);
    const { asked } = await sh(command!);
    expect(asked && (asked.inside ? 'inside' : asked.outside && 'outside')).toBe(side);
  });

  test('an approved command stays inside unless its risk needs the outside, also by a standing rule', async () => {
    const { sh, approve } = await bench();
    const command = `echo 'DROP TABLE users' | sqlite3 app.db 2>/dev/null; ${WHERE}`;
    expect((await approve(await sh(command), { always: true })).text).toBe('inside');
    expect((await sh(command)).text).toBe('inside');
    expect((await approve(await sh(command, { unsandboxed: true }))).text).toBe('outside');
    expect((await approve(await sh(`touch ~/new; ${WHERE}`))).text).toBe('outside');
  });

  test('outside, a command has none of the agent’s exports, and is judged without them', async () => {
    const { sh, deny, approve, person } = await bench();
    await sh('export PART=/part; export PATH="$PWD:$PATH"');
    const asking = await sh('rm -r ~/Documents$PART');
    expect(asking.asked?.paths?.[0]).not.toBe(join(person, 'Documents/part'));
    await deny(asking);
    expect((await approve(await sh('echo "[$PART]"', { unsandboxed: true }))).text).toBe('[]');
  });

  test('a command that leaves from the sandbox’s own /tmp runs in the workspace, as its card says', async () => {
    const { sh, approve, workspace } = await bench();
    await sh('cd /tmp');
    const asking = await sh('pwd', { unsandboxed: true });
    expect([asking.asked?.directory, (await approve(asking)).text]).toEqual([workspace, workspace]);
  });

  test('a refused path is named whole, spaces and all, and the whole disk can be listed', async () => {
    const { sh, set, workspace, person } = await bench();
    folderWith({ '张 三/a.txt': '' }, person);
    folderWith({ 'save.sh': 'echo saved > ~/"张 三/a.txt" 2>/dev/null' }, workspace);
    expect((await sh('sh save.sh')).text).toContain(`does not let you write ${person}/张 三/a.txt.`);
    await set({ 'terminal.writable': ['/'] });
    expect((await sh(`${WHERE} 2>/dev/null`)).text).toBe('inside');
  });

  test('a pattern lifts the sandbox only when it matches every simple command', async () => {
    const { sh, deny } = await bench('approvals: { allow: ["sh where.sh", "touch *"] }');
    expect((await sh(WHERE)).text).toBe('inside');
    expect((await sh(`touch ~/new && ${WHERE} 2>/dev/null`)).text).toBe('outside');
    for (const command of [
      'touch ~/new; id',
      `PATH=. ${WHERE}`,
      `${WHERE} > ~/.bashrc`,
      'touch "$(id)"',
      'for PATH in .; do touch a; done',
    ]) {
      const asking = await sh(command, { unsandboxed: true });
      expect(asking.asked).toMatchObject({ command, outside: true });
      await deny(asking);
    }
  });

  test('with approvals off, a required sandbox still holds, and leaving it still asks', async () => {
    const { sh } = await bench(`${NO_APPROVALS}\nterminal: { sandbox: true }`);
    expect((await sh('touch ~/new')).text).toContain('does not let you write');
    expect((await sh(WHERE, { unsandboxed: true })).asked).toMatchObject({ outside: true });
  });

  test('an agent’s check that reaches outside asks, and then runs there', async () => {
    const person = plantPerson();
    const { chat, call, until } = await startTeam((request) =>
      inTurn(
        request.tools.includes('kanban_complete')
          ? done()
          : calls('kanban_create', { title: 'Job', assignee: 'ada', checks: ['touch ~/checked'] }),
        'Done.',
      )(request),
    );
    await chat('Go.');
    await expect.poll(() => call('inbox.list', {})).toHaveLength(1);
    const [item] = await call('inbox.list', {});
    await call('inbox.approve', { id: item!.id });
    await until(item!.task!, 'done');
    expect(existsSync(join(person, 'checked'))).toBe(true);
  });
});

test('“always” holds for the next scratch task, but not in one of the person’s folders', async () => {
  const { create, until, call } = await startTeam(asTold);
  const job = told('echo "DROP TABLE users" | sqlite3 app.db; true');
  await until(await create(job), 'blocked');
  await call('inbox.approve', { id: (await call('inbox.list', {}))[0]!.id, always: true });
  await until(await create(job), 'done');
  await until(await create({ ...job, workspace: `dir:${folderWith({})}` }), 'blocked');
  expect(await call('approvals.list', { profile: 'ada' })).toMatchObject([
    { rule: { directory: '<scratch>' } },
  ]);
});

describe.skipIf(NO_SANDBOX)('a daemon that an approved command starts outside', () => {
  const outside = (daemon: string, then: string) => ({
    command: `env -i setsid -f ${daemon} >/dev/null 2>&1; ${then}`,
    unsandboxed: true,
  });

  test('outlasts the command, which has all the person’s rights, and ends with Stop', async () => {
    const { tool, approve, begin, call, where } = await bench();
    const [daemon, waiting] = [sleeper(), sleeper()];
    const rights = 'grep NoNewPrivs /proc/self/status; readlink /proc/self/ns/user /proc/self/ns/pid';
    const { text } = await approve(await tool('terminal', outside(daemon, rights)));
    expect(text).toBe(execSync(rights, { encoding: 'utf8' }).trim());
    await begin(['terminal', { command: waiting }]);
    await expect.poll(() => [countHere(daemon), countHere(waiting)]).toEqual([1, 1]);
    await call('chat.stop', where());
    await call('chat.wait', where());
    expect(countHere(daemon)).toBe(0);
  });

  test('ends with its task', async () => {
    plantPerson();
    const daemon = sleeper();
    const started = `until pgrep -fx '${daemon}'; do sleep 0.02; done`;
    const team = await startTeam(inTurn(calls('terminal', outside(daemon, started)), done()));
    const id = await team.create();
    await team.until(id, 'blocked');
    await team.call('inbox.approve', { id: (await team.call('inbox.list', {}))[0]!.id });
    await team.until(id, 'done');
    await expect.poll(() => countHere(daemon)).toBe(0);
  });
});

describe.skipIf(NO_SANDBOX)('a file that is too large for undo', () => {
  const SIZE = LIMITS.folderBytes + 1;
  function plantLarge(folder: string, ...names: string[]) {
    folderWith(Object.fromEntries(names.map((name) => [name, ''])), folder);
    for (const name of names) truncateSync(join(folder, name), SIZE);
  }

  test('is read-only to a script, until the person lets that out', async () => {
    const { sh, approve, workspace } = await bench();
    plantLarge(workspace, 'film.mov');
    const film = join(workspace, 'film.mov');
    folderWith({ 'cut.sh': 'echo cut > film.mov || rm film.mov; echo ok > notes' }, workspace);
    expect((await sh('sh cut.sh')).text).toContain(
      `[The sandbox does not let you write ${film}. If you need it`,
    );
    expect([statSync(film).size, existsSync(join(workspace, 'notes'))]).toEqual([SIZE, true]);
    await approve(await sh('sh cut.sh', { unsandboxed: true }));
    expect(readFileSync(film, 'utf8')).toBe('cut\n');
  });

  test('is removed, or replaced by a file tool, once the person approves that', async () => {
    const { sh, tool, approve, workspace } = await bench();
    plantLarge(workspace, 'a.mov', 'b.mov', 'films/c.mov');
    await approve(await sh('rm a.mov; rm -r films'));
    await approve(await tool('write_file', { path: 'b.mov', content: 'cut' }));
    expect(textsIn(workspace)).toEqual({ 'b.mov': 'cut', 'where.sh': expect.any(String) });
  });

  test('among hundreds makes the workspace read-only, until the person allows that path', async () => {
    const { sh, approve, workspace } = await bench();
    const films = Array.from({ length: 400 }, (_, index) => `${index}.mov`);
    plantLarge(workspace, ...films);
    folderWith({ 'cut.sh': 'rm *.mov' }, workspace);
    expect((await sh('sh cut.sh')).text).toContain('[The sandbox does not let you write');
    expect(films.filter((name) => !existsSync(join(workspace, name)))).toEqual([]);
    await approve(await sh('sh cut.sh', { unsandboxed: true }), { paths: true });
    expect(existsSync(join(workspace, '0.mov'))).toBe(false);
  });

  test('can be written if it is ignored build output or the agent has made it, and a check cannot write another', async () => {
    plantPerson();
    const { path } = repositoryWith({
      '.gitignore': 'build\nfilm.mov',
      'job.sh': 'echo x >> build/out; echo x >> own.db',
    });
    plantLarge(path, 'build/out', 'film.mov');
    const team = await startTeam(inTurn(shell(`truncate -s ${SIZE} own.db`), shell('sh job.sh'), done()));
    const checks = ['! (echo x >> film.mov)'];
    await team.until(await team.create({ workspace: `dir:${path}`, checks }), 'done');
    const sizes = ['build/out', 'own.db', 'film.mov'].map((name) => statSync(join(path, name)).size);
    expect(sizes).toEqual([SIZE + 2, SIZE + 2, SIZE]);
  });
});
