// Troupe starts these with the person's rights, so it takes none from a folder in which an agent may have put it.
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { singularityTransport } from '#backends/singularity/transport.ts';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { browserSetup } from '#host/capabilities/web/browser.ts';
import { specFor } from '#test/backends/support/remote-side.ts';
import { folderWith } from '#test/support/folders.ts';

function onlyInProject(program: string): string {
  const project = folderWith({ [`node_modules/.bin/${program}`]: '' });
  vi.stubEnv('PATH', join(project, 'node_modules/.bin'));
  onTestFinished(() => void vi.unstubAllEnvs());
  return project;
}

test.runIf(process.platform === 'linux')('a browser in a project is not taken', () => {
  const profiles = openProfiles(onlyInProject('google-chrome'), () => {});
  expect(browserSetup(profiles, 'default')).toMatchObject({ ok: false });
});

test('Apptainer in a project is not taken', async () => {
  const folder = onlyInProject('apptainer');
  const spec = specFor({ folder, settings: { backend: 'singularity' }, stop() {} });
  await expect(singularityTransport(spec).then((it) => it.close?.())).rejects.toThrow('Neither apptainer');
});
