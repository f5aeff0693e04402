// Linux's sandbox. One bubblewrap process holds the namespaces of a whole run, and starts each shell inside them when it
// is asked through a named pipe. So the run's shells and checks share their processes, their network and their /tmp.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { Refusal } from '#shared/refusal.ts';
import type { SandboxPolicy } from '#shared/sandbox.ts';
import { quote } from '#shared/text.ts';
import { PERL } from '../local/reaper.ts';
import { uniqueId } from '../shell/lane.ts';
import type { Channel } from '../transport.ts';
import { makePlaceholders, watchGuarded } from './guards.ts';
import { CONTROL, type MountPlan, planMounts } from './mounts.ts';

const PATIENCE_MS = 10_000;

/** The names of the files in the control folder that are not one command's. */
const REQUESTS = 'requests';
const BLANK = 'blank';
/** The first command's pipes are made along with the sandbox, which saves the start of a process. */
const SPARE = 'spare';

/** Each request is the name of a script. With `setsid -f` and not `&`, the script starts with no signal ignored. */
const SERVE = `exec 3<>${CONTROL}/${REQUESTS} && echo && exec >/dev/null 2>&1 </dev/null || exit
while read -r name <&3; do setsid -f sh "${CONTROL}/$name" 3<&-; done`;

/**
 * Abstract sockets, such as X11's, have no path that a mount could cover. From Linux 6.12, Landlock can cut off those
 * that were opened outside; 444 and 446 are its system calls. An older kernel refuses the first, and nothing changes.
 */
const SCOPE_SOCKETS =
  '$r = pack "QQQ", 0, 0, 1; $f = syscall 444, $r, 24, 0; $f < 0 or syscall 446, $f, 0; exec @ARGV';

export interface RunningSandbox {
  /** Of bubblewrap itself, whose one child is the first process inside. */
  pid: number;
  isAlive(): boolean;
  /** Resolves when every process inside is dead. */
  end(): Promise<void>;
}

/** The arguments that every sandbox has, whatever its policy. */
export const isolation = (network: boolean): string[] => [
  ...'--unshare-user --unshare-pid --unshare-ipc --die-with-parent --new-session --cap-drop ALL'.split(' '),
  ...(network ? [] : ['--unshare-net']),
];

/** bubblewrap's command line for one program, and what to call once that has ended. */
export function prepareSandbox(
  policy: SandboxPolicy,
  command: string[],
): MountPlan & { cleanUp(this: void): void } {
  const { controlFolder: folder } = policy;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, BLANK), '', { mode: 0 });
  const removePlaceholders = makePlaceholders(policy);
  const cleanUp = (): void => {
    removePlaceholders();
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    const { args, guarded } = planMounts(policy, join(folder, BLANK));
    const scoped = existsSync(PERL) ? [PERL, '-e', SCOPE_SOCKETS, '--', ...command] : command;
    return { args: [...isolation(policy.network), ...args, '--', ...scoped], guarded, cleanUp };
  } catch (error) {
    cleanUp();
    throw error;
  }
}

const pipesOf = (path: string): string[] => ['in', 'out', 'err', 'status'].map((pipe) => `${path}.${pipe}`);

export async function startSandbox(
  policy: SandboxPolicy,
  env: Record<string, string>,
): Promise<RunningSandbox> {
  const { args, guarded, cleanUp } = prepareSandbox(policy, ['/bin/sh', '-c', SERVE]);
  const pipes = [join(policy.controlFolder, REQUESTS), ...pipesOf(join(policy.controlFolder, SPARE))];
  const start = `mkfifo -m 600 ${pipes.map(quote).join(' ')} && exec "$@"`;
  // Perl complains of a locale that is not installed.
  const child = spawn('/bin/sh', ['-c', start, 'sh', policy.program, ...args], {
    env: { ...env, PERL_BADLANG: '0' },
    cwd: '/',
    detached: true,
  });
  let isAlive = true;
  const kill = (): void => {
    isAlive = false;
    child.kill('SIGKILL');
  };
  const stopWatching = watchGuarded(guarded, kill);
  let complaint = '';
  child.stderr.on('data', (chunk: Buffer) => (complaint += chunk.toString()));
  child.on('error', (error) => (complaint = error.message));
  // The first process inside holds these pipes, and the kernel lets it die only after all the others.
  const ended = new Promise((resolve) => child.on('close', resolve)).then(() => {
    isAlive = false;
    stopWatching();
    cleanUp();
  });
  if (!(await Promise.race([once(child.stdout, 'data'), ended]))) {
    throw new Refusal(`The sandbox did not start. ${complaint.trim()}`, `沙盒未能启动。${complaint.trim()}`);
  }
  return {
    pid: child.pid as number,
    isAlive: () => isAlive,
    end() {
      kill();
      return ended;
    },
  };
}

const { O_NONBLOCK, O_RDONLY, O_RDWR, O_WRONLY } = constants;

/** Opening a pipe this way fails unless something reads it. */
const openToWrite = (path: string): number => openSync(path, O_WRONLY | O_NONBLOCK);

/** Whether this or another process has the policy's sandbox running. */
export function isServing({ controlFolder }: SandboxPolicy): boolean {
  try {
    closeSync(openToWrite(join(controlFolder, REQUESTS)));
    return true;
  } catch {
    return false;
  }
}

/** Runs `sh -c script` in the running sandbox. The control folder is read-only there, so nothing can swap the pipes. */
export async function execInSandbox(
  { controlFolder }: SandboxPolicy,
  script: string,
  scope: string,
): Promise<Channel> {
  const name = uniqueId();
  const [here, there] = [join(controlFolder, name), `${CONTROL}/${name}`];
  const pipes = pipesOf(here);
  try {
    pipesOf(join(controlFolder, SPARE)).forEach((spare, at) => renameSync(spare, pipes[at] as string));
  } catch {
    await promisify(execFile)('mkfifo', ['-m', '600', ...pipes]);
  }
  const reader = (pipe: string): Socket =>
    new Socket({ fd: openSync(`${here}.${pipe}`, O_RDONLY | O_NONBLOCK), writable: false });
  const [stdout, stderr, status] = [reader('out'), reader('err'), reader('status')];
  // Held until the script has opened its end, which would otherwise wait for a writer.
  const held = openSync(`${here}.in`, O_RDWR);
  const lines = createInterface(status)[Symbol.asyncIterator]();
  const giveUp = setTimeout(() => status.push(null), PATIENCE_MS);
  try {
    writeFileSync(
      here,
      `exec 3>${there}.status 4<${there}.in 5>${there}.out 6>${there}.err; echo >&3; read -r _ <&4
TROUPE_SCOPE=${quote(scope)} setsid sh -c ${quote(script)} <&4 >&5 2>&6 3>&- 4<&- 5>&- 6>&-; echo $? >&3`,
    );
    const requests = openToWrite(join(controlFolder, REQUESTS));
    writeSync(requests, `${name}\n`);
    closeSync(requests);
    if ((await lines.next()).done) throw new Refusal('The sandbox does not answer.', '沙盒没有响应。');
    const stdin = new Socket({ fd: openToWrite(`${here}.in`), readable: false });
    // The script waits for this line, so that it cannot have ended before its input was opened.
    stdin.on('error', () => {}).write('\n');
    const closed = lines.next().then(({ done, value }) => {
      stdin.destroy();
      return done ? null : Number(value);
    });
    return { stdin, stdout, stderr, closed, destroy: () => void status.push(null) };
  } catch (error) {
    for (const socket of [stdout, stderr, status]) socket.destroy();
    throw error;
  } finally {
    clearTimeout(giveUp);
    closeSync(held);
    for (const path of [here, ...pipes]) rmSync(path, { force: true });
  }
}
