import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { BackendSpec } from '#shared/backend.ts';
import { Refusal } from '#shared/refusal.ts';
import { baseEnvironment, onPath } from '../local/environment.ts';
import { expandHome } from '../local/expand-home.ts';
import { endScope } from '../local/scope.ts';
import { spawnChannel, spawnTerminal } from '../local/transport.ts';
import { containerMounts, lastingHome } from '../mounts.ts';
import { redialled } from '../redial.ts';
import { runAlone } from '../shell/commands.ts';
import type { Transport } from '../transport.ts';
import { type Container, superviseContainer } from './container.ts';
import { joinScratch } from './scratch.ts';

/** Without --no-mount, a site's own list of folders to show would still apply. */
const CONTAINED = ['--silent', 'exec', '--containall', '--pwd=/', '--no-mount=bind-paths,hostfs,cwd'];

function findProgram(): string {
  const program = onPath('apptainer') ?? onPath('singularity');
  if (program) return program;
  throw new Refusal(
    'Neither apptainer nor singularity is on the PATH. Install one, or choose another backend.',
    '在 PATH 中找不到 apptainer 或 singularity。请安装其一，或另选运行环境。',
  );
}

/** `--mount` reads its fields as CSV, and so takes any path. */
function mountArgs(path: string, writable: boolean): string[] {
  const fields = ['type=bind', `source=${path}`, `destination=${path}`, ...(writable ? [] : ['ro'])];
  return ['--mount', fields.map((field) => `"${field.replaceAll('"', '""')}"`).join(',')];
}

export async function singularityTransport(spec: BackendSpec): Promise<Transport> {
  const program = findProgram();
  const { singularity_image: named, container_persistent: lasting } = spec.settings;
  const image = named.includes('://') ? named : resolve(homedir(), expandHome(named));
  const env = { ...baseEnvironment(), ...spec.credentials, TROUPE_SCOPE: spec.scope };
  const scratch = joinScratch(spec);
  const { pipes } = scratch;

  const execArgs = (): string[] => [
    ...CONTAINED,
    `--workdir=${scratch.workdir}`,
    ...(lasting ? ['--home', lastingHome(spec)] : []),
    ...containerMounts(spec).flatMap(({ path, writable }) => mountArgs(path, writable)),
    ...[pipes, '/etc/hosts'].flatMap((path) => mountArgs(path, false)),
    image,
  ];

  let container: Container | undefined;
  const remote = redialled(async () => {
    container = superviseContainer(await spawnChannel(program, [...execArgs(), 'sh', '-s'], env), pipes);
    return container;
  });
  const exec: Transport['exec'] = (script) => remote.use((open) => open.exec(script));

  return {
    exec,
    openTerminal: (script, size) => spawnTerminal(program, [...execArgs(), 'sh', '-c', script], env, size),
    async prepare(onProgress) {
      if (!image.includes('://')) return;
      onProgress({ en: `Fetching ${image}`, zh: `正在获取 ${image}` });
      await runAlone({ exec }, ':');
    },
    // Its processes are this machine's too.
    endScope,
    async close() {
      await container?.close();
      await scratch.leave();
    },
  };
}
