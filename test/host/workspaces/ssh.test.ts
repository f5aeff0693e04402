import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lacks } from '#test/backends/support/engines.ts';
import { countHere, sleeper } from '#test/backends/support/remote-side.ts';
import { SSHD, type Sshd, startSshd } from '#test/backends/support/sshd.ts';
import { agentOf, calls, done, inTurn, lastText, makeHome, shell, startTeam } from '#test/support/team.ts';

async function server({ known = true } = {}): Promise<Sshd> {
  const sshd = await startSshd();
  onTestFinished(() => sshd.stop());
  if (!known) rmSync(sshd.at('known_hosts'));
  return sshd;
}

const adaOn = (terminal: object) => ({ config: { ada: `terminal: ${JSON.stringify(terminal)}` } });

describe.skipIf(lacks(SSHD, 'setsid'))('an agent on SSH', () => {
  test('a task asks about a new host, and runs there once it is trusted', async () => {
    const sshd = await server({ known: false });
    const team = await startTeam(inTurn(shell('echo "$HOME" >where.txt'), done()), adaOn(sshd.settings));
    const id = await team.create();
    const { task } = await team.until(id, 'blocked');
    expect(task.waiting?.message).toMatch(/Trusts a new SSH host.*\[127.0.0.1\]:\d+ SHA256:/);
    expect(team.requests).toEqual([]);

    const [item] = await team.call('inbox.list', {});
    await team.call('inbox.approve', { id: item!.id });
    const finished = await team.until(id, 'done');
    expect(readFileSync(join(finished.task.workspace!, 'where.txt'), 'utf8')).toBe(`${sshd.at('far')}\n`);
  });

  test('a task is told that machine’s system, and writes, reads and searches a document there', async () => {
    const sshd = await server();
    const script = inTurn(
      calls('write_document', { path: 'a.docx', content: '# 绿茶' }),
      calls('read_file', { path: 'a.docx' }),
      calls('search_files', { pattern: '绿茶' }),
      done(),
    );
    const team = await startTeam(script, adaOn(sshd.settings));
    await team.until(await team.create(), 'done');
    expect(team.requests[0]!.system).toMatch(/That machine runs (Linux|Darwin)/);
    expect(team.requests.slice(2).map(lastText)).toEqual(['# 绿茶', 'a.docx:1:# 绿茶']);
  });

  test('a chat and a task read the far folder’s AGENTS.md, and a dropped file arrives there', async () => {
    const sshd = await server();
    const folder = sshd.at('far/project');
    mkdirSync(folder);
    writeFileSync(join(folder, 'AGENTS.md'), '\uFEFFUse tabs.\r\nTest first.\r\n');
    const team = await startTeam(
      ({ tools }) => (tools.includes('kanban_complete') ? done() : 'Hello.'),
      adaOn({ ...sshd.settings, cwd: '~/project' }),
    );
    await team.chat('Hi');
    await team.until(await team.create(), 'done');
    const notes = 'working folder\\nUse tabs.\\nTest first.';
    expect(team.requests.map(({ raw }) => raw.includes(notes))).toEqual([true, true]);

    const path = await team.call('chat.attach', { profile: 'ada', name: "it's.csv", data: btoa('a,b') });
    expect([path.startsWith(folder), readFileSync(path, 'utf8')]).toEqual([true, 'a,b']);
  });

  test('a card waits while its last run cannot be confirmed dead, and goes on when the host is back', async () => {
    const sshd = await server();
    const child = sleeper();
    // This sshd shares the machine, so the mark is bent to one that only the far side's own sweep matches.
    const orphan = shell(`(TROUPE_SCOPE="\${TROUPE_SCOPE%%/*}-afar" setsid ${child} &); ${sleeper()}`);
    const survivors: number[] = [];
    const finish = () => (survivors.push(countHere(child)), done());
    const team = await startTeam(inTurn(orphan, finish), adaOn(sshd.settings));
    const id = await team.create({ workspace: `dir:${sshd.at('far')}` });
    await expect.poll(() => countHere(child)).toBe(1);
    const { runs } = await team.show(id);
    sshd.setReachable(false);
    process.kill(runs[0]!.pid!, 'SIGKILL');
    sshd.drop();

    await expect.poll(async () => (await team.show(id)).task.waiting?.kind).toBe('out_of_reach');
    expect((await team.show(id)).task.waiting?.message).toContain('127.0.0.1 could not be reached');
    expect(await team.call('board.state', {})).toMatchObject({ moving: false });
    expect(countHere(child)).toBe(1);
    sshd.setReachable(true);
    await team.until(id, 'done');
    expect(survivors).toEqual([0]);
  });

  test('a held card stays held under the next host, until the person releases it', async () => {
    const sshd = await server();
    const vanish = () => (
      sshd.setReachable(false),
      sshd.drop(),
      calls('kanban_block', { reason: 'Lost it.' })
    );
    const home = await makeHome(
      (request) => (agentOf(request) === 'ada' ? inTurn(shell('true'), vanish)(request) : done()),
      { ...adaOn(sshd.settings), agents: ['ada', 'bob'] },
    );
    const first = await home.attach();
    const id = await first.create();
    await expect.poll(async () => (await first.show(id)).task.status).toBe('blocked');
    await first.call('task.assign', { id, assignee: 'bob' });
    await expect.poll(async () => (await first.show(id)).task.waiting?.kind).toBe('out_of_reach');
    await first.close();

    const next = await home.attach();
    expect((await next.show(id)).task.waiting?.kind).toBe('out_of_reach');
    await next.call('task.release', { id });
    await next.until(id, 'done');
    await expect(next.call('task.release', { id })).rejects.toThrow('nothing to release');
  });

  test('a chat moves to a target only with approval, and the agent undoes only its own move', async () => {
    const sshd = await server({ known: false });
    const mode = (action: string, alias?: string) =>
      calls('ssh_mode', { action, alias, reason: 'It has the data.' });
    const where = shell('pwd');
    const team = await startTeam(
      inTurn(
        ...[
          [mode('list_targets')],
          [mode('request_use', 'box')],
          [mode('request_use', 'box'), where],
          [mode('request_local'), where],
          [mode('request_local'), where],
        ].flatMap((turn) => [...turn, lastText]),
      ),
      adaOn({ ssh_targets: { box: { ...sshd.settings, cwd: '~/data', description: 'The big one' } } }),
    );
    const config = () => readFileSync(join(team.folderOf('ada'), 'config.yaml'), 'utf8');
    const before = config();
    const first = await team.chat('Which machines are there?');
    const session = first.session.id;
    const say = (text: string) => team.chat(text, { session });
    const decide = async (verdict: 'inbox.approve' | 'inbox.deny') => {
      const [item] = await team.call('inbox.list', {});
      await team.call(verdict, { id: item!.id });
      return team.call('chat.wait', { profile: 'ada', session });
    };
    expect(first.reply).toBe('box (127.0.0.1) The big one');

    expect((await say('Use it.')).waitingOn?.message).toContain('box (127.0.0.1): It has the data.');
    expect((await decide('inbox.deny')).reply).toContain('denied this');
    expect(sshd.connections()).toBe(0);

    await say('Ask again.');
    expect((await decide('inbox.approve')).waitingOn?.message).toContain('Trusts a new SSH host');
    await expect(team.call('backend.switch', { profile: 'ada', session, place: 'local' })).rejects.toThrow(
      'middle of a reply',
    );
    expect((await decide('inbox.approve')).reply).toContain(sshd.at('far/data'));
    expect((await say('Come back.')).reply).toContain(join(team.folderOf('ada'), 'workspace'));

    await team.call('backend.switch', { profile: 'ada', session, place: 'ssh:box' });
    expect((await say('Try to come back.')).reply).toContain(sshd.at('far/data'));
    expect(await team.call('terminal.open', { place: { profile: 'ada', session } })).toMatchObject({
      backend: 'ssh',
      folder: '~/data',
    });
    expect(JSON.stringify(team.requests.at(-1)!.messages)).toContain('You made no move to undo');
    expect(config()).toBe(before);
    expect(await team.call('backend.places', { profile: 'ada' })).toContainEqual(
      expect.objectContaining({ id: 'local', current: true }),
    );
  });

  test('the command line tests a backend, and trusts only the fingerprint that it is given', async () => {
    const sshd = await server({ known: false });
    const { cli } = await makeHome(() => 'Hello.', adaOn(sshd.settings));
    const refused = await cli.run(['-p', 'ada', 'backend', 'test', '--trust', 'SHA256:other']);
    expect(refused.status).toBe(1);
    expect(existsSync(sshd.at('known_hosts'))).toBe(false);
    const [, fingerprint = ''] = /--trust (\S+)/.exec(refused.stderr) ?? [];
    const reached = await cli.run(['-p', 'ada', 'backend', 'test', '--trust', fingerprint, '--json']);
    expect(JSON.parse(reached.stdout)).toMatchObject({ folder: expect.stringContaining(sshd.at('far')) });
  });
});
