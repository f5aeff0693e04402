// The local backend inside the OS's sandbox. It offers no faster way to the files, so the file tools go through its
// shell and meet the same walls as any command.
import type { SandboxPolicy } from '#shared/sandbox.ts';
import { baseEnvironment } from '../local/environment.ts';
import { type LiveProcess, liveProcesses } from '../local/processes.ts';
import { endProcesses, endScope } from '../local/scope.ts';
import { ownRipgrep, spawnChannel } from '../local/transport.ts';
import type { Transport } from '../transport.ts';
import { execInSandbox, isServing, type RunningSandbox, startSandbox } from './bubblewrap.ts';

type Confined = Pick<Transport, 'prepare' | 'exec' | 'hasDaemons' | 'endDaemons' | 'close'>;

function inBubblewrap(policy: SandboxPolicy, env: Record<string, string>, scope: string): Confined {
  /** The sandbox that this backend has started. It has none while it uses another backend's. */
  let own: Promise<RunningSandbox | undefined> = Promise.resolve(undefined);
  const ownScope = `${scope}/sandbox`;

  async function ensureRunning(earlier: RunningSandbox | undefined): Promise<RunningSandbox | undefined> {
    if (earlier?.isAlive() && isServing(policy)) return earlier;
    await earlier?.end();
    const start = (): Promise<RunningSandbox> => startSandbox(policy, { ...env, TROUPE_SCOPE: ownScope });
    // A socket or a file that was to be covered may have gone before bubblewrap got to it.
    return isServing(policy) ? undefined : start().catch(start);
  }

  /** The first process inside adopts every process whose parent has gone. */
  function daemonTest(
    sandbox: RunningSandbox | undefined,
    live: LiveProcess[],
  ): (entry: LiveProcess) => boolean {
    const first = sandbox && live.find(({ parent }) => parent === sandbox.pid);
    return (entry) => entry.parent === first?.pid && entry.scope !== ownScope;
  }

  async function prepare(): Promise<void> {
    const running = own.then(ensureRunning);
    own = running.catch(() => undefined);
    await running;
  }

  return {
    prepare,
    async exec(script) {
      await prepare();
      return execInSandbox(policy, script, scope);
    },
    async hasDaemons() {
      const [sandbox, live] = [await own, liveProcesses()];
      return live.some(daemonTest(sandbox, live));
    },
    endDaemons: async () => endProcesses(daemonTest(await own, liveProcesses())),
    close: async () => (await own)?.end(),
  };
}

async function inSeatbelt(policy: SandboxPolicy, env: Record<string, string>): Promise<Confined> {
  const { underSeatbelt } = await import('./seatbelt.ts');
  return { exec: (script) => spawnChannel('/bin/sh', ['-c', `exec ${underSeatbelt(policy, script)}`], env) };
}

export async function sandboxTransport(policy: SandboxPolicy, scope: string): Promise<Transport> {
  const env = { ...baseEnvironment(), ...policy.env, TROUPE_SCOPE: scope };
  return {
    ...(process.platform === 'linux' ? inBubblewrap(policy, env, scope) : await inSeatbelt(policy, env)),
    openTerminal: () => Promise.reject(new Error('A terminal is the person’s, and is never sandboxed.')),
    ripgrep: ownRipgrep,
    endScope,
  };
}
