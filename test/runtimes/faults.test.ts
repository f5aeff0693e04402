// What goes wrong with another vendor's agent, played by the tests' own.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';
import { processesIn } from '#test/support/processes.ts';
import { done, inTurn, lastText, shell } from '#test/support/team.ts';
import { callsIn, startAcpTeam } from './acp-team.ts';

const ONE_TRY = { default: 'kanban: { failure_limit: 1, stall_timeout: 1 }' };

test('one that dies at its start blocks the task with its last output', async () => {
  const team = await startAcpTeam(() => done(), ['dies'], ONE_TRY);
  const { runs } = await team.until(await team.create(), 'blocked');
  expect(runs).toMatchObject([{ outcome: 'crashed' }]);
  expect((await team.item()).message).toMatch(/exit status 3.*Cannot find its settings\./s);
});

test('junk on stdout is passed over', async () => {
  const team = await startAcpTeam(inTurn(shell('echo fine'), done()), ['junk']);
  expect((await team.until(await team.create(), 'done')).runs).toHaveLength(1);
});

test('a message that holds a line or paragraph separator arrives whole', async () => {
  const team = await startAcpTeam(inTurn(shell(String.raw`printf 'a\342\200\250b\342\200\251c'`), 'Seen.'));
  const { messages } = await team.transcript((await team.chat('Print')).session.id);
  expect(callsIn(messages)[0]?.result?.text).toContain('a\u2028b\u2029c');
});

test('a turn that never ends is a stall, and leaves no process', async () => {
  const folder = temporaryFolder();
  const team = await startAcpTeam(() => done(), ['hangs'], ONE_TRY);
  const id = await team.create({ workspace: `dir:${folder}` });
  const { session } = await team.chat('Hello?');
  const { runs } = await team.until(id, 'blocked');
  expect(runs).toMatchObject([{ outcome: 'stalled' }]);
  expect(JSON.stringify(session.error)).toContain('made no progress');
  expect(processesIn(folder)).toEqual([]);
});

test.each(['forgets', 'cannot-resume'] as const)(
  'one that %s gets a new session with a handoff, and the chat says so',
  async (trait) => {
    const team = await startAcpTeam(inTurn(shell('echo heron'), 'Noted.'), [trait]);
    const { session } = await team.chat('Note the bird.');
    await team.chat('Which bird?', { session: session.id });
    expect(team.requests[2]!.messages.at(-1)!.text).toMatch(
      /Note the bird\..*echo heron.*Noted\..*Which bird\?/s,
    );
    expect((await team.transcript(session.id)).messages).toContainEqual(
      expect.objectContaining({ origin: 'runtime', text: expect.stringContaining('could not be resumed') }),
    );
  },
);

test('one that dies in mid-call is started again, and is told that the effect is unknown', async () => {
  const folder = temporaryFolder();
  const team = await startAcpTeam(({ raw }) =>
    raw.includes('Interrupted, effect unknown') ? done() : shell('touch began; kill -9 $PPID'),
  );
  const { runs } = await team.until(await team.create({ workspace: `dir:${folder}` }), 'done');
  expect(runs.map(({ outcome }) => outcome)).toEqual(['crashed', 'completed']);
  expect(existsSync(join(folder, 'began'))).toBe(true);
});

test('one that is signed out blocks at once, and says how to sign in', async () => {
  const team = await startAcpTeam(() => done(), ['signed-out']);
  expect((await team.until(await team.create(), 'blocked')).runs).toHaveLength(1);
  expect((await team.item()).message).toContain('troupe runtime login');
});

test('asked about a finished task, it answers and its own tools write nothing', async () => {
  const folder = temporaryFolder();
  const team = await startAcpTeam((request) => {
    if (lastText(request).includes('Why?')) return shell('touch made');
    return request.raw.includes('Why?') ? 'Because.' : done();
  });
  const id = await team.create({ workspace: `dir:${folder}` });
  await team.until(id, 'done');
  await team.call('task.ask', { id, question: 'Why?' });
  expect(await team.call('task.answer', { id })).toEqual({ answer: 'Because.' });
  expect(existsSync(join(folder, 'made'))).toBe(false);
});
