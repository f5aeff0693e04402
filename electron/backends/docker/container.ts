import { setTimeout as sleep } from 'node:timers/promises';
import type Docker from 'dockerode';
import type { BackendSpec } from '#shared/backend.ts';
import { expandHome } from '../local/expand-home.ts';
import { containerMounts, lastingHome } from '../mounts.ts';
import { sandboxName } from '../sandbox-name.ts';
import { shellPath } from '../shell/paths.ts';
import type { Engine } from './engine.ts';
import { allow, ensureImage } from './image.ts';

const MOST_PROCESSES = 1024;
/** What a package manager needs of root. */
const CAPABILITIES = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETUID', 'SETGID', 'KILL'];
const ATTEMPTS = 20;

/** Every exec has this in its environment. */
export const IN_USE = 'TROUPE_IN_CONTAINER=1';

/** The container stops by itself once no exec is left, however Troupe ended. */
const KEEPER = `while sleep 10; do grep -qs ${IN_USE} /proc/[0-9]*/environ || exit 0; done`;

export const labelsOf = ({ owner }: BackendSpec): Record<string, string> => ({
  'troupe.home': owner.home,
  'troupe.profile': owner.profile,
});

export function recipeFor(
  spec: BackendSpec,
  { user, hasSelinux }: Engine,
): Docker.ContainerCreateOptions & { name: string } {
  const { settings } = spec;
  const lasting = settings.container_persistent;
  const recipe: Docker.ContainerCreateOptions = {
    Image: settings.docker_image,
    Entrypoint: ['sh', '-c'],
    Cmd: [KEEPER],
    User: user,
    WorkingDir: '/',
    Env: [`HOME=${lasting ? shellPath(lastingHome(spec), '') : '/tmp'}`],
    Labels: labelsOf(spec),
    Healthcheck: { Test: ['NONE'] },
    HostConfig: {
      Init: true,
      AutoRemove: !lasting,
      CapDrop: ['ALL'],
      CapAdd: user.startsWith('0:') ? CAPABILITIES : [],
      // SELinux would deny it the mounted folders, and relabelling them would change the person's files.
      SecurityOpt: ['no-new-privileges', ...(hasSelinux ? ['label=disable'] : [])],
      PidsLimit: MOST_PROCESSES,
      NanoCpus: settings.container_cpu && Math.round(settings.container_cpu * 1e9),
      Memory: settings.container_memory && settings.container_memory * 2 ** 20,
      NetworkMode: settings.docker_network ? undefined : 'none',
      Binds: settings.docker_volumes.map(expandHome),
      Mounts: containerMounts(spec).map(({ path, writable }) => ({
        Type: 'bind',
        Source: path,
        Target: shellPath(path, ''),
        ReadOnly: !writable,
      })),
    },
  };
  return { ...recipe, name: sandboxName(spec, lasting, recipe) };
}

/** Other processes may be making or starting the same container, and it may be removing itself. */
export async function runningContainer(spec: BackendSpec, engine: Engine): Promise<Docker.Container> {
  const { docker } = engine;
  const recipe = recipeFor(spec, engine);
  const container = docker.getContainer(recipe.name);
  for (let attempt = 1; ; attempt++) {
    if (!(await container.inspect().catch(allow(404)))) {
      await ensureImage(docker, spec.settings.docker_image, () => {});
      await docker.createContainer(recipe).catch(allow(409));
    }
    try {
      await container.start().catch(allow(304));
      return container;
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      allow(404, 409)(error as Error);
      await sleep(100);
    }
  }
}
