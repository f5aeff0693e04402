import { expect, onTestFinished, test } from 'vitest';
import { recipeFor } from '#backends/docker/container.ts';
import { reachEngine } from '#backends/docker/engine.ts';
import { type FarSide, specFor } from '#test/backends/support/remote-side.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { json, serveSite } from '#test/support/site.ts';

test.each([
  ['name=selinux', ['no-new-privileges', 'label=disable']],
  ['name=apparmor', ['no-new-privileges']],
])('an engine with %s gives a container the options %j', async (option, expected) => {
  const { host } = await serveSite({ '/info': json({ SecurityOptions: [option] }) }, onTestFinished);
  const settings = { backend: 'docker', docker_host: `tcp://${host}` };
  const spec = specFor({ folder: temporaryFolder(), settings } as FarSide);
  expect(recipeFor(spec, await reachEngine(spec)).HostConfig?.SecurityOpt).toEqual(expected);
});
