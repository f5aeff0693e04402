// Wherever a person types a path, `~` is their home.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { recipeFor } from '#backends/docker/container.ts';
import type { Engine } from '#backends/docker/engine.ts';
import { type FarSide, specFor } from '#test/backends/support/remote-side.ts';
import { folderWith } from '#test/support/folders.ts';
import { openHome } from '#test/support/open-home.ts';

function personWith(files: Record<string, string>) {
  const folder = folderWith(files);
  vi.stubEnv('HOME', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  return folder;
}

test('in an MCP server’s command and arguments', async () => {
  const person = personWith({ 'bin/server': '#!/bin/sh\necho "given $1" >&2\nexit 1\n' });
  chmodSync(join(person, 'bin/server'), 0o755);
  const { call } = await openHome();
  const target = { command: '~/bin/server', args: ['~/notes'], env: {} };
  const { problem } = await call('mcp.save', { profile: 'default', name: 'notes', target });
  expect(problem?.en).toContain(`given ${person}/notes`);
});

test('in a task’s folder and a Hermes home', async () => {
  const person = personWith({ 'old-agent/SOUL.md': 'I help.' });
  const { call } = await openHome();
  const folder = join(person, 'old-agent');
  expect(await call('task.create', { title: 'Look', workspace: 'dir:~/old-agent' })).toMatchObject({
    workspace: folder,
  });
  expect(await call('hermes.preview', { folder: '~/old-agent' })).toMatchObject({ source: folder });
});

test('in a folder that a container mounts', () => {
  const person = personWith({});
  const spec = specFor({
    folder: person,
    settings: { backend: 'docker', docker_volumes: ['~/data:/data:ro'] },
  } as FarSide);
  expect(recipeFor(spec, { user: '0:0' } as Engine).HostConfig?.Binds).toEqual([`${person}/data:/data:ro`]);
});
