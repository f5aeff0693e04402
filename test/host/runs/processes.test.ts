import { expect, test, vi } from 'vitest';
import { fakeClock } from '#test/support/clock.ts';
import { isAlive, processesIn } from '#test/support/processes.ts';
import { calls, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';
import { failure, toolBench } from '#test/support/tools.ts';

const SERVER = 'sleep 600 & echo $! >pid; wait';
const AWAIT_PID = 'until [ -s pid ]; do sleep 0.01; done; cat pid';
const idIn = (text: string) => /p_[0-9a-f]{8}/.exec(text)![0];

test('a background command takes input over several turns, and gives each piece of output once', async () => {
  const { sh, tool, conversation } = await toolBench();
  const command = 'echo ready; echo $$ >pid; read name; echo "hello $name"; exit 4';
  const id = idIn(await sh(command, { background: true }));
  const manage = async (action: string, more = {}) => (await tool('process', { action, id, ...more })).text;

  await sh(AWAIT_PID);
  expect(await manage('wait', { timeout: 0.2 })).toBe(`ready\n[${id} is running]`);
  expect(await manage('poll')).toBe(`[No new output]\n[${id} is running]`);
  expect(await conversation().tool('process', { action: 'kill', id })).toMatchObject(
    failure(/There is no process/),
  );
  await manage('write', { data: "$you're\n" });
  expect(await manage('wait')).toBe(`hello $you're\n[${id} exited with code 4]`);
  expect(await manage('list')).toBe(`${id} exited with code 4: ${command}`);
  expect(await manage('write', { data: 'more' })).toMatch(/^Nothing was sent/);

  const lost = idIn(await sh('true', { background: true, workdir: 'gone' }));
  expect(await manage('wait', { id: lost })).toMatch(/failed: The folder \S+ does not exist/);
});

test('a chat’s process keeps its worker from idling out, and is listed and stopped from the command line', async () => {
  const { sh, tool, cli, session, call } = await toolBench();
  fakeClock({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  const id = idIn(await sh(SERVER, { background: true }));
  const pid = await sh(AWAIT_PID);
  await vi.advanceTimersByTimeAsync(10 * 60_000);

  expect(await cli.json(['process', 'list'])).toMatchObject([
    { id, command: SERVER, profile: 'ada', session: session() },
  ]);
  expect(await call('process.list', { profile: 'default' })).toEqual([]);
  expect(isAlive(pid)).toBe(true);
  expect(await cli.text(['process', 'stop', id])).toContain(`Stopped ${id}`);
  expect(isAlive(pid)).toBe(false);
  await expect(call('process.stop', { id })).rejects.toThrow('No background process');
  expect((await tool('process', { action: 'poll', id })).text).toContain(`${id} was stopped`);
});

test('there is a limit on running processes, and deleting a chat ends them', async () => {
  const { sh, tool, call, session } = await toolBench();
  await sh(SERVER, { background: true });
  const pid = await sh(AWAIT_PID);
  for (let count = 2; count <= 6; count++) await sh(`sleep 60${count}`, { background: true });
  expect(await tool('terminal', { command: 'true', background: true })).toMatchObject(failure(/the limit/));

  await call('session.delete', { profile: 'ada', session: session() });
  expect(isAlive(pid)).toBe(false);
  expect(await call('process.list', {})).toEqual([]);
});

test('a task’s processes end with its run, and it is told so when it resumes', async () => {
  const team = await startTeam(
    inTurn(
      calls('terminal', { command: SERVER, background: true }),
      shell(AWAIT_PID),
      calls('clarify', { question: 'Go on?' }),
      (request) => done(lastText(request)),
    ),
  );
  const id = await team.create();
  const { task } = await team.until(id, 'blocked');
  expect(processesIn(task.workspace!)).toEqual([]);
  expect(await team.call('process.list', {})).toEqual([]);

  const [item] = await team.call('inbox.list', {});
  await team.call('inbox.answer', { id: item!.id, text: 'Yes' });
  const { summary } = (await team.until(id, 'done')).task;
  expect(summary).toContain('Your background processes ended');
  expect(summary).toContain(SERVER);
});
