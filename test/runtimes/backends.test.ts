// Another vendor's agent on another machine, played by the tests' own.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { lacksDocker, startDockerd } from '#test/backends/support/dockerd.ts';
import { lacks } from '#test/backends/support/engines.ts';
import { SSHD, startSshd } from '#test/backends/support/sshd.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { done, inTurn, shell } from '#test/support/team.ts';
import { root } from '../../build/script.js';
import { startAcpTeam } from './acp-team.ts';

/** `proof` is a command that passes only on that machine. The second run goes on with the first one's session. */
const work = (proof: string): Script =>
  inTurn(shell(`${proof} && echo there > where`), done(), shell('echo again >> where'), done());

async function teamOn(side: { settings: object; stop(): unknown }, proof: string) {
  onTestFinished(async () => void (await side.stop()));
  const team = await startAcpTeam(work(proof));
  await team.set(
    Object.fromEntries(Object.entries(side.settings).map(([key, it]) => [`terminal.${key}`, it])),
  );
  return team;
}

async function filesAfterWork(team: Awaited<ReturnType<typeof teamOn>>, proof: string) {
  const id = await team.create({ checks: [proof], reviewer: 'me' });
  await team.until(id, 'review');
  await team.call('inbox.answer', { id: (await team.item()).id, text: 'Once more.' });
  await expect.poll(async () => (await team.show(id)).runs.filter(({ endedAt }) => endedAt)).toHaveLength(2);
  const { task } = await team.until(id, 'review');
  expect(task.verdict).toBe('passed');
  return textsIn(task.workspace!);
}

test.skipIf(lacks(SSHD))('over SSH it works with Troupe’s tools, and a missing one is named', async () => {
  const proof = 'test -n "$SSH_CONNECTION"';
  const team = await teamOn(await startSshd(), proof);
  expect(await filesAfterWork(team, proof)).toEqual({ where: 'there\nagain\n' });

  await team.set({ 'runtime.command': 'absent-agent' });
  expect(JSON.stringify(await team.call('runtime.test', { profile: 'ada' }))).toContain(
    'is not installed where it runs (absent-agent)',
  );
});

test.skipIf(lacksDocker)('in Docker it works with Troupe’s tools', async () => {
  const proof = 'test -f /.dockerenv';
  const team = await teamOn(await startDockerd(), proof);
  // The container has no network, so a socket in a mounted folder leads to the model.
  const port = Number(new URL(team.model.url).port);
  const bridge = folderWith({
    'relay.cjs': `const net = require('node:net');
      net.createServer((near) => near.pipe(net.connect(__dirname + '/model')).pipe(near)).listen(${port}).unref();`,
  });
  const server = createServer((near) =>
    near
      .pipe(connect(port, '127.0.0.1'))
      .on('error', () => {})
      .pipe(near)
      .on('error', () => {}),
  );
  await once(server.listen(join(bridge, 'model')), 'listening');
  onTestFinished(() => void server.close());
  const mounted = [bridge, root, dirname(process.execPath), '/usr/lib', '/lib', '/lib64'].filter(existsSync);
  await team.set({
    'terminal.docker_volumes': mounted.map((path) => `${path}:${path}:ro`),
    'runtime.args': ['--require', join(bridge, 'relay.cjs'), join(root, 'test/support/acp-agent.ts')],
  });
  expect(await team.call('runtime.test', { profile: 'ada' })).toMatchObject({ state: 'ready' });
  expect(await filesAfterWork(team, proof)).toEqual({ where: 'there\nagain\n' });
});
