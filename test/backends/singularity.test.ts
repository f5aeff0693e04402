import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { type FarSide, opened, run, say, specFor } from '#test/backends/support/remote-side.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { makeBusyboxRoot } from './support/busybox.ts';
import { conformance } from './support/conformance.ts';
import { lacks, newFolder } from './support/engines.ts';
import { wholeJob } from './support/whole-job.ts';

describe.skipIf(lacks('apptainer', 'busybox'))('apptainer', () => {
  let far: FarSide;
  beforeAll(() => {
    const folder = newFolder();
    vi.stubEnv('APPTAINER_USERNS', '1');
    far = {
      folder,
      settings: { backend: 'singularity', singularity_image: makeBusyboxRoot(join(folder, 'root')) },
      // Root then runs it as any other user does.
      credentials: { APPTAINER_USERNS: '1' },
      stop: () => rmSync(folder, { recursive: true, force: true }),
    };
  });
  afterAll(async () => {
    vi.unstubAllEnvs();
    await far.stop();
  });
  conformance(() => far);
  wholeJob(() => far);

  test('it sees only the folders that it was given, and a lasting HOME', async () => {
    const spec = specFor(far);
    const shown = join(far.folder, 'shown, "only"');
    mkdirSync(shown);
    const backend = opened({ ...spec, mounts: [...spec.mounts, { path: shown, writable: false }] });
    expect(await say(backend, `ls ${far.folder}; touch '${shown}/x'`)).toMatch(
      /^home\nshown, "only"\nwork\n.*Read-only/,
    );
    await run(backend, 'echo kept >~/note');
    expect(await say(opened(specFor(far)), 'cat ~/note')).toBe('kept\n');
    expect((await run(opened(specFor(far, { container_persistent: false })), 'cat ~/note')).code).toBe(1);
  });

  test('an image that is missing is named', async () => {
    const backend = opened(specFor(far, { singularity_image: join(far.folder, 'absent.sif') }));
    await expect(run(backend, 'true')).rejects.toThrow(/did not start.*absent\.sif/s);
  });
});

test('without Apptainer the refusal says to install it', async () => {
  const folder = temporaryFolder();
  vi.stubEnv('PATH', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const backend = opened(specFor({ folder, settings: { backend: 'singularity' }, stop() {} }));
  await expect(run(backend, 'true')).rejects.toThrow('Neither apptainer nor singularity');
});
