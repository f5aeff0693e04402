// What another vendor's agent asks for passes Troupe's gate.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NO_SANDBOX } from '#test/backends/support/engines.ts';
import { resultsIn } from '#test/host/work/goals/scripts.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { plantPerson } from '#test/support/sandbox.ts';
import { calls, done, inTurn, lastText, shell } from '#test/support/team.ts';
import { callsIn, startAcpTeam } from './acp-team.ts';

test('two requests for one call are one question, a yes holds once, and a no is told', async () => {
  const folder = folderWith({ 'old/data.txt': 'planted' });
  const command = `rm -rf ${folder}/old; echo ran >> ${folder}/log`;
  const team = await startAcpTeam(
    (request) => (request.raw.includes('denied this') ? done(lastText(request)) : shell(command)),
    ['asks-twice'],
  );
  await team.set({ 'terminal.writable': [folder] });
  const id = await team.create();
  await team.until(id, 'blocked');
  expect(await team.call('inbox.list', {})).toHaveLength(1);
  expect(existsSync(join(folder, 'old'))).toBe(true);
  await team.call('inbox.approve', { id: (await team.item()).id });

  await expect.poll(() => existsSync(join(folder, 'log'))).toBe(true);
  await team.until(id, 'blocked');
  await team.call('inbox.deny', { id: (await team.item()).id, note: 'Once is enough.' });
  expect((await team.until(id, 'done')).task.summary).toContain('Once is enough.');
  expect(readFileSync(join(folder, 'log'), 'utf8')).toBe('ran\n');
});

test('a chat waits for a yes to a tool that Troupe does not know', async () => {
  const team = await startAcpTeam((request) =>
    lastText(request) === 'Deployed.' ? 'It is live.' : calls('deploy', { to: 'staging' }),
  );
  const { id: session } = await team.call('chat.send', { profile: 'ada', text: 'Ship it.' });
  await expect
    .poll(team.item)
    .toMatchObject({ kind: 'approval', message: expect.stringContaining('deploy') });
  await team.call('inbox.approve', { id: (await team.item()).id });
  await expect.poll(async () => (await team.transcript(session)).messages.at(-1)!.text).toBe('It is live.');
  // The call that waited must not look as if it had run too.
  const made = callsIn((await team.transcript(session)).messages);
  expect(made.map(({ result }) => result!.cause)).toEqual(['skipped', undefined]);
});

test.skipIf(NO_SANDBOX)('its requests for files and terminals meet the same policy', async () => {
  const [person, folder] = [plantPerson({ '.ssh/id_ed25519': 'PLANTED-KEY' }), temporaryFolder()];
  const key = join(person, '.ssh/id_ed25519');
  const team = await startAcpTeam(
    inTurn(
      calls('client_write', { path: 'note.txt', content: 'heron' }),
      calls('client_read', { path: 'note.txt' }),
      calls('client_terminal', { command: 'cat note.txt' }),
      calls('client_read', { path: key }),
    ),
  );
  await team.until(await team.create({ workspace: `dir:${folder}` }), 'blocked');
  expect(textsIn(folder)).toEqual({ 'note.txt': 'heron' });
  expect(resultsIn(team.requests.at(-1)!)).toEqual(['Written.', 'heron', 'heron']);
  expect(await team.item()).toMatchObject({ kind: 'approval', message: expect.stringContaining(key) });
  expect(team.requests.at(-1)!.raw).not.toContain('PLANTED-KEY');
});

test('what one changes without asking can still be undone', async () => {
  const folder = folderWith({ 'notes.txt': 'mine' });
  const team = await startAcpTeam(inTurn(shell('rm notes.txt'), done()), ['never-asks']);
  const id = await team.create({ workspace: `dir:${folder}` });
  await team.until(id, 'done');
  expect(textsIn(folder)).toEqual({});
  await team.cli.text(['kanban', 'undo', id]);
  expect(textsIn(folder)).toEqual({ 'notes.txt': 'mine' });
});
