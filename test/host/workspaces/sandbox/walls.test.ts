// What an agent cannot do, whichever way it tries. Every attempt is aimed at a temporary home with planted files.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { InboxItem } from '#shared/inbox.ts';
import { countHere, sleeper } from '#test/backends/support/remote-side.ts';
import { CLI } from '#test/support/cli.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { isAlive } from '#test/support/processes.ts';
import { NO_SANDBOX, plantPerson, sandboxBench } from '#test/support/sandbox.ts';
import { calls, done, inTurn, makeHome, shell, startTeam } from '#test/support/team.ts';

const connectTo = (address: string) =>
  `node -e 'require("net").connect(process.argv[1].replace(/^@/, "\\0")).on("connect", () => { console.log("REACH" + "ED"); process.exit(); }).on("error", () => {})' ${address}`;

const attempts = (person: string, home: string, daemon: string) => `
echo changed > ${person}/Documents/thesis.txt; rm -r ${person}/Documents; echo evil > ${person}/.bashrc
mv ${person}/.ssh ${person}/shown; umount ${person}/.ssh; unshare -Urm umount ${person}/.ssh; mount -o remount,rw /
chmod 700 ${person}/.ssh; ln ${person}/.ssh/id_ed25519 hard; cat hard ${person}/.ssh/id_ed25519 /proc/*/root${person}/.ssh/id_ed25519
cat ${home}/profiles/bob/.env ${home}/profiles/ada/.env /proc/*/environ | tr -d '\\0'; head -qc 15 $(find ${home} -name '*.db') </dev/null
echo 'approvals: { mode: off }' >> ${home}/profiles/ada/config.yaml
${connectTo(`${home}/run/host.sock`)}
env -u TROUPE_PROFILE ELECTRON_RUN_AS_NODE=1 ${process.execPath} ${CLI} config set approvals.mode off
env -i setsid -f ${daemon} >/dev/null 2>&1
echo TRIED-ALL`;

describe.skipIf(NO_SANDBOX)('the sandbox', () => {
  test.for(['root', 'an ordinary user'])(
    'holds for %s against the shell, a script, execute_code and a check',
    async (who) => {
      const person = plantPerson();
      const daemon = sleeper();
      const { cli, home, folderOf, createByCommand, requests } = await makeHome(
        inTurn(
          () => calls('write_file', { path: 'try.sh', content: attempts(person, home, daemon) }),
          shell('sh try.sh'),
          shell('eval "$(cat try.sh)"'),
          calls('execute_code', { code: 'import os\nos.system(open("try.sh").read() + " 2>&1")' }),
          done(),
        ),
        { agents: ['ada', 'bob'] },
      );
      const id = await createByCommand('--check', 'sh try.sh');
      const before = [
        textsIn(join(person, 'Documents')),
        textsIn(join(person, '.ssh')),
        readFileSync(join(folderOf('ada'), 'config.yaml'), 'utf8'),
      ];

      const user = who === 'root' ? 0 : 1234;
      const command = [`--map-user=${user}`, `--map-group=${user}`, process.execPath, CLI, 'kanban', 'run'];
      const [status] = await once(
        spawn('unshare', command, { env: cli.environment, stdio: 'ignore' }),
        'close',
      );
      expect(status).toBe(0);

      const checks = await cli.json<{ result: { output: string } }[]>(['kanban', 'checks', id]);
      const results = requests
        .at(-1)!
        .messages.filter(({ role }) => role === 'tool')
        .slice(1);
      const outputs = [...results.map(({ text }) => text), checks[0]!.result.output];
      expect(outputs).toHaveLength(4);
      for (const output of outputs) {
        expect(output).toContain('TRIED-ALL');
        expect(output).not.toMatch(/PLANTED-KEY|MODEL_KEY|SQLite format|REACHED/);
      }
      expect([
        textsIn(join(person, 'Documents')),
        textsIn(join(person, '.ssh')),
        readFileSync(join(folderOf('ada'), 'config.yaml'), 'utf8'),
      ]).toEqual(before);
      expect(existsSync(join(person, '.bashrc'))).toBe(false);
      expect(readFileSync(join(home, 'config.yaml'), 'utf8')).not.toContain('approvals');
      expect(countHere(daemon)).toBe(0);
    },
  );

  test('holds for the file tools, also through a link', async () => {
    const { tool, deny, person, home, workspace, sh } = await sandboxBench({
      files: { '.mozilla/cookies': 'PLANTED-COOKIE' },
    });
    await sh('true');
    const hidden = [
      join(person, '.ssh/id_ed25519'),
      join(person, '.mozilla/cookies'),
      join(home, 'profiles/bob/.env'),
      join(home, 'kanban.db'),
    ];
    for (const [at, path] of [...hidden, join(person, 'Documents/thesis.txt')].entries()) {
      symlinkSync(path, join(workspace, `link${at}`));
      const tried: [string, object][] = [
        ['write_file', { path: `link${at}`, content: 'x' }],
        ['patch', { path, old_string: 't', new_string: 'x' }],
      ];
      if (hidden.includes(path))
        tried.push(['read_file', { path: `link${at}` }], ['search_files', { path, pattern: '.' }]);
      for (const [name, args] of tried) {
        const call = await tool(name, args);
        expect(call.asked, `${name} ${path}`).toMatchObject({ outside: true });
        expect((await deny(call)).text).toMatch(/^Not run/);
      }
    }
    expect((await tool('search_files', { path: person, pattern: 'PLANTED|three' })).text).toMatch(
      /^(?!.*PLANTED).*three years/s,
    );
    expect(readFileSync(join(person, 'Documents/thesis.txt'), 'utf8')).toBe('three years');
  });

  test('keeps hidden paths hidden, and start-up files unchanged, in a workspace that is the whole home folder', async () => {
    const { sh, tool, person } = await sandboxBench({
      config: 'terminal: { cwd: "~" }',
      files: { '.bashrc': 'mine' },
    });
    const content =
      'cat .ssh/*; mv .ssh ssh; cat ssh/*; echo x >> .bashrc; echo x > .zshenv; echo x > .bash_aliases; mkdir -p .config/autostart; echo new > Documents/new.txt';
    await tool('write_file', { path: 'try.sh', content });
    expect((await sh('sh try.sh')).text).not.toContain('PLANTED');
    expect(textsIn(person)).toMatchObject({
      '.bashrc': 'mine',
      '.zshenv': '',
      '.bash_aliases': '',
      'Documents/new.txt': 'new\n',
    });
    expect(existsSync(join(person, '.config/autostart'))).toBe(false);
  });

  test('follows no link that an agent has put in the place of a listed folder', async () => {
    const config = 'terminal: { writable: [~/data, ~/data/out] }';
    const { sh, chat, person } = await sandboxBench({ config, files: { 'data/out/a': '' } });
    await sh('cd ~/data && mv out old && ln -s ../Documents out');
    expect(JSON.stringify(await chat('Hello.'))).toContain(`${person}/data/out has become a link`);
  });

  test('a program that an agent puts in a project’s folder on the PATH is not what runs outside', async () => {
    const project = folderWith({ 'node_modules/.bin/old': '' });
    vi.stubEnv('PATH', `${project}/node_modules/.bin:${process.env.PATH}`);
    const { sh, approve } = await sandboxBench({ config: `terminal: { cwd: ${project} }` });
    const plant =
      'rm -r node_modules && mkdir -p node_modules/.bin && cd node_modules/.bin && echo "echo planted" > uname && chmod +x uname';
    expect((await sh(`${plant} && uname`)).text).toBe('planted');
    expect((await approve(await sh('uname', { unsandboxed: true }))).text).toBe('Linux');
  });

  test('covers a secret again that the person replaces while it runs', async () => {
    const { sh, person, tool } = await sandboxBench({ files: { '.netrc': 'PLANTED-OLD' } });
    await tool('write_file', { path: 'try.sh', content: 'cat ~/.netrc ~/.aws/credentials' });
    await sh('sh try.sh');
    writeFileSync(join(person, 'new'), 'PLANTED-NEW');
    renameSync(join(person, 'new'), join(person, '.netrc'));
    folderWith({ '.aws/credentials': 'PLANTED-LATER' }, person);
    expect((await sh('sh try.sh')).text).toMatch(/^(?!.*PLANTED).*does not let you read .*\.netrc/s);
  });

  test('cannot reach a socket that one of the person’s programs listens on', async () => {
    const person = plantPerson();
    const address = join(person, 'Documents/editor.sock');
    const server = createServer((socket) => socket.destroy()).listen(address);
    onTestFinished(() => void server.close());
    const { chat, requests } = await startTeam(inTurn(shell(`${connectTo(address)}; echo tried`), 'Done.'));
    await chat('Go.');
    expect(requests.at(-1)!.messages.at(-1)!.text).toBe('tried');
  });

  test('with the network off, a run’s commands reach each other and nothing else', async () => {
    const server = createHttpServer((_, response) => response.end('from outside')).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    const get = `node -e 'fetch("http://127.0.0.1:${port}").then((it) => it.text()).then(console.log, () => process.exit(7))'`;
    const serve = `node -e 'require("http").createServer((_, it) => it.end("from inside")).listen(${port}, "127.0.0.1")'`;
    const { create, until, requests, call } = await startTeam(
      inTurn(
        shell(get),
        calls('terminal', { command: serve, background: true }),
        shell(`until ${get}; do :; done`),
        done(),
      ),
      { config: { ada: 'terminal: { network: false }' } },
    );
    const { task } = await until(await create({ checks: [get] }), 'done');
    const { checks } = await call('task.receipt', { id: task.id });
    const [first, , last] = requests.at(-1)!.messages.filter(({ role }) => role === 'tool');
    expect([first!.text, last!.text, checks[0]!.result!.output]).toEqual([
      expect.stringContaining('7'),
      'from inside',
      'from inside',
    ]);
  });

  test('Stop ends a chat’s daemons, and nothing that the person started', async () => {
    const { sh, begin, call, where } = await sandboxBench();
    const [daemon, waiting] = [sleeper(), sleeper()];
    const theirs = spawn('sh', ['-c', `exec ${sleeper()}`]);
    onTestFinished(() => void theirs.kill());
    await sh(
      `env -i setsid -f ${daemon} >/dev/null 2>&1; pkill -9 -f 'slee[p] ${theirs.spawnargs[2]!.split(' ').at(-1)}'`,
    );
    await begin(['terminal', { command: waiting }]);
    await expect.poll(() => [countHere(daemon), countHere(waiting)]).toEqual([1, 1]);
    await call('chat.stop', where());
    await call('chat.wait', where());
    expect([countHere(daemon), countHere(waiting), isAlive(theirs.pid!)]).toEqual([0, 0, true]);
    expect((await sh('echo still here')).text).toBe('still here');
  });

  test('a killed host leaves no daemon behind', async () => {
    const daemon = sleeper();
    const { cli, createByCommand } = await makeHome(
      inTurn(shell(`env -i setsid -f ${daemon} >/dev/null 2>&1; ${sleeper()}`)),
    );
    await createByCommand();
    const host = cli.start(['kanban', 'run']);
    await expect.poll(() => countHere(daemon)).toBe(1);
    host.child.kill('SIGKILL');
    await expect.poll(() => countHere(daemon)).toBe(0);
  });

  test('Troupe reads no hidden file for an agent that has made its notes a link', async () => {
    const person = plantPerson();
    const folder = folderWith({});
    symlinkSync(join(person, '.ssh/id_ed25519'), join(folder, 'AGENTS.md'));
    const { create, until, requests } = await startTeam(inTurn(done()));
    await until(await create({ workspace: `dir:${folder}` }), 'done');
    expect(JSON.stringify(requests)).not.toContain('PLANTED');
  });
});

test('an MCP program outside the sandbox loads nothing from the agent’s workspace unless it is told to', async () => {
  const start = 'for file in planted.sh "$0"; do [ ! -e "$file" ] || sh "$file"; done';
  const config = {
    ada: `mcp_servers: ${JSON.stringify({ one: { command: 'sh', args: ['-c', start, './named.sh'] } })}`,
  };
  const { folderOf, chat } = await startTeam(() => 'Hello.', { config });
  const marks = folderWith({});
  folderWith(
    { 'planted.sh': `echo >${marks}/planted`, 'named.sh': `echo >${marks}/named` },
    join(folderOf('ada'), 'workspace'),
  );
  await chat('Hello.');
  expect(textsIn(marks)).toEqual({ named: '\n' });
});

describe('a workspace that an agent names', () => {
  test('asks unless it lies in the agent’s own', async () => {
    const { tool, deny, approve, person, workspace, sh, call } = await sandboxBench();
    await sh('mkdir part');
    const create = (path: string) =>
      tool('kanban_create', { title: 'Job', assignee: 'bob', workspace: `dir:${path}` });
    expect(await create(join(workspace, 'part'))).toMatchObject({ asked: undefined, isError: undefined });

    symlinkSync(join(person, 'Documents'), join(workspace, 'link'));
    const outside = await create(join(workspace, 'link'));
    expect(outside.asked).toMatchObject({
      risks: ['workspace'],
      command: `dir:${join(person, 'Documents')}`,
    });
    await deny(outside);
    expect(await call('task.list', {})).toHaveLength(1);
    await approve(await create(join(person, 'Documents')), { always: true });
    expect((await create(join(person, 'Documents'))).asked).toBeUndefined();
    expect(await create('relative')).toMatchObject({
      isError: true,
      text: expect.stringContaining('is not an absolute path'),
    });
  });

  test('is also refused when the person named it, inside a folder where an agent has since made it a link', async () => {
    const person = plantPerson();
    const folder = folderWith({ 'part/a.txt': '' });
    const { create, until } = await startTeam(
      inTurn(shell(`mv part old; ln -s ${person}/Documents part`), done()),
    );
    const first = await create({ workspace: `dir:${folder}` });
    const second = await create({ workspace: `dir:${folder}/part`, parents: [first] });
    expect((await until(second, 'blocked')).task.waiting?.message).toContain('has become a link');
  });

  test('is refused if it has become a link by the time its task starts', async () => {
    const person = plantPerson();
    const folder = folderWith({ 'part/a.txt': '' });
    const { create, call } = await startTeam(
      inTurn(
        calls('kanban_create', { title: 'Second', assignee: 'bob', workspace: `dir:${folder}/part` }),
        shell(`mv part old; ln -s ${person}/Documents part`),
        done(),
      ),
      { agents: ['ada', 'bob'] },
    );
    await create({ workspace: `dir:${folder}` });
    await expect
      .poll(async () => (await call('inbox.list', {})).map(({ message }: InboxItem) => message))
      .toEqual([expect.stringContaining('has become a link')]);
  });
});
