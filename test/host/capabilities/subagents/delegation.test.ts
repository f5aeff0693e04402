import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calls, done, inTurn, lastText, makeHome, shell, startTeam } from '#test/support/team.ts';
import { delegate, family, goalOf, isChild, parentThat, subagentsOf, untilStates } from './scripts.ts';

test('three children overlap in time, and the parent sees their summaries and files but none of their tool output', async () => {
  // Each command ends only once all three have begun.
  const meet = (name: string) =>
    `touch ${name}.here; until [ -e a.here -a -e b.here -a -e c.here ]; do sleep 0.02; done; echo PRIVATE-$((6*7))`;
  const team = await startTeam(
    family(
      parentThat(delegate('a', 'b', 'c')),
      inTurn(
        (request) => shell(meet(goalOf(request))),
        (request) => calls('write_file', { path: `${goalOf(request)}.md`, content: 'notes' }),
        (request) => ({
          text: `I also wrote lie.md.\n\`\`\`json\n{"goal":"${goalOf(request)}"}\n\`\`\``,
          usage: { cost: 0.25 },
        }),
      ),
    ),
  );
  const { reply, session } = await team.chat('Split it');

  const [parents, children] = [team.requests.filter((it) => !isChild(it)), team.requests.filter(isChild)];
  expect(children.filter(({ raw }) => raw.includes('PRIVATE-42'))).toHaveLength(6);
  expect(parents.filter(({ raw }) => raw.includes('PRIVATE'))).toEqual([]);
  expect(reply.match(/Its own report.*\n\n> I also wrote lie\.md/g)).toHaveLength(3);
  const file = join(team.folderOf('ada'), 'workspace', 'a.md');
  expect(reply).toContain(`Files that the runtime saw it write:\n- ${file}\n\n`);

  expect((await subagentsOf(team))[0]).toMatchObject({
    parent: session.id,
    state: 'SUCCEEDED',
    depth: 1,
    provider: 'custom',
    model: 'scripted',
    result: { payload: { goal: 'a' }, files: [file], usage: { cost: 0.25 } },
  });
  expect(await team.call('session.list', { profile: 'ada' })).toHaveLength(1);
  await team.call('session.delete', { profile: 'ada', session: session.id });
  expect(await subagentsOf(team)).toEqual([]);
});

test('a child has its own shell and model, no persona, and at most its parent’s tools', async () => {
  const team = await startTeam(
    family(
      inTurn(
        shell('mkdir sub && cd sub && export MINE=parent'),
        calls('delegate_task', {
          goal: 'Look',
          context: 'Background.',
          role: 'orchestrator',
          toolsets: ['terminal', 'file', 'clarify', 'memory', 'delegation', 'todo'],
          blocked_tools: ['patch'],
        }),
        'Fine.',
      ),
      inTurn(shell('echo "${PWD##*/} [$MINE]"'), lastText),
    ),
    {
      config: {
        ada: 'toolsets: [terminal, file, clarify, memory, delegation]\ndelegation: { model: cheap }',
      },
    },
  );
  await team.chat('Go');

  const child = team.requests.find(isChild)!;
  expect(child.system).not.toContain('I am ada');
  expect(child.model).toBe('cheap');
  expect(child.messages).toEqual([{ role: 'user', text: 'Look\n\n## Context\n\nBackground.' }]);
  expect(child.tools.toSorted()).toEqual(['process', 'read_file', 'search_files', 'terminal', 'write_file']);
  expect((await subagentsOf(team))[0]!.result!.summary).toContain('sub []');
});

test('the person can talk to the parent while its child works, and the result then wakes it', async () => {
  const release = Promise.withResolvers<string>();
  const team = await startTeam(family(parentThat(delegate('slow')), () => release.promise));
  const { id: session } = await team.call('chat.send', { profile: 'ada', text: 'Go' });
  await expect.poll(() => team.requests.filter((it) => !isChild(it))).toHaveLength(2);
  await team.call('chat.send', { profile: 'ada', session, text: 'Still there?' });
  await expect.poll(() => team.requests.map(lastText)).toContain('Still there?');
  await untilStates(team, 'RUNNING');

  release.resolve('Found it.');
  expect((await team.call('chat.wait', { profile: 'ada', session })).reply).toContain('> Found it.');
});

test('a child cannot finish its parent’s card, and the parent cannot before it has read the child', async () => {
  const team = await startTeam(
    family(
      inTurn(delegate('Finish the card'), done('Too early.'), (request) => done(lastText(request))),
      inTurn(shell('true'), done('Stolen.'), lastText),
    ),
  );
  const { task, runs } = await team.until(await team.create(), 'done');
  expect(task.summary).toContain('> There is no tool "kanban_complete"');
  expect(runs).toHaveLength(1);
});

test('a fan-out runs three at a time, and nested ones at most eight, without deadlock', async () => {
  const gate = Promise.withResolvers<string>();
  const names = (stem: string, count: number) => Array.from({ length: count }, (_, at) => `${stem}${at}`);
  const boss = calls('delegate_task', {
    role: 'orchestrator',
    tasks: names('boss', 4).map((goal) => ({ goal })),
  });
  const team = await startTeam(
    family(parentThat(boss), (request) =>
      goalOf(request).startsWith('boss') ? parentThat(delegate(...names('leaf', 3)))(request) : gate.promise,
    ),
    { config: { ada: 'delegation: { max_spawn_depth: 2 }' } },
  );
  const turn = team.chat('Go');
  const leaves = () => team.requests.filter((it) => goalOf(it).startsWith('leaf'));
  await expect.poll(leaves).toHaveLength(8);
  const queued = (await subagentsOf(team)).filter(({ state }) => state === 'PENDING');
  expect(queued.map(({ request }) => request.goal)).toEqual(['boss3', 'leaf2']);

  gate.resolve('Leaf done.');
  expect((await turn).reply.match(/> > Leaf done\./g)).toHaveLength(12);
  expect(leaves().filter(({ tools }) => tools.includes('delegate_task'))).toEqual([]);
});

test('one correlation id runs once, and a request past a limit runs nothing', async () => {
  const once = calls('delegate_task', { goal: 'Count', correlation_id: 'same' });
  const team = await startTeam(
    family(
      inTurn(
        once,
        once,
        calls('delegate_task', { goal: 'Big', context: 'x'.repeat(32_001) }),
        calls('delegate_task', { tasks: [{ goal: 'Fine' }, { goal: 'Typo', toolsets: ['termnal'] }] }),
        'Fine.',
      ),
      () => 'y'.repeat(40_000),
    ),
  );
  await team.chat('Go');

  const results = team.requests.at(-1)!.messages.filter(({ role }) => role === 'tool');
  const [child, ...others] = await subagentsOf(team);
  expect(others).toEqual([]);
  expect(results.map(({ text }) => text)).toEqual([
    expect.stringContaining(child!.id),
    expect.stringContaining(child!.id),
    expect.stringContaining('32000'),
    expect.stringContaining('none of the toolsets termnal'),
  ]);
  expect(team.requests.filter(isChild)).toHaveLength(1);
  expect(child!.result!.summary).toHaveLength(32_000);
});

test('a chat at the terminal takes a line while a child works', async () => {
  const release = Promise.withResolvers<string>();
  const { cli } = await makeHome(family(parentThat(delegate('slow')), () => release.promise));
  const terminal = cli.onTerminal(['-p', 'ada', 'chat']);
  terminal.type('Go\r');
  await expect.poll(terminal.screen).toContain('You can go on talking.');
  terminal.type('Still there?\r');
  await expect.poll(terminal.screen).toContain('Heard: Still there?');
  release.resolve('Found it.');
  await expect.poll(terminal.screen).toMatch(/> Found it\..*\n>$/s);
  terminal.type('\x04');
  expect(await terminal.ended).toBe(0);
  expect(terminal.screen().match(/Heard: Still there/g)).toHaveLength(1);
});
