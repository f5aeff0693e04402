// One program in a sandbox of its own, which ends with it.
import { randomUUID } from 'node:crypto';
import type { SandboxPolicy } from '#shared/sandbox.ts';
import { quote } from '#shared/text.ts';
import { prepareSandbox } from './bubblewrap.ts';
import { watchGuarded } from './guards.ts';

export interface SandboxedProgram {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** To be called once, when the program has ended. */
  cleanUp(): void;
}

/** What to spawn in the program's place. `end` is called if one of the walls falls while it runs. */
export async function inSandbox(
  policy: SandboxPolicy,
  words: string[],
  end: () => void,
): Promise<SandboxedProgram> {
  const script = `exec ${words.map((word) => quote(word)).join(' ')}`;
  if (process.platform !== 'linux') {
    const { underSeatbelt } = await import('./seatbelt.ts');
    return {
      command: '/bin/sh',
      args: ['-c', `exec ${underSeatbelt(policy, script)}`],
      env: policy.env,
      cleanUp() {},
    };
  }
  const controlFolder = `${policy.controlFolder}-${randomUUID()}`;
  const { args, guarded, cleanUp } = prepareSandbox({ ...policy, controlFolder }, ['/bin/sh', '-c', script]);
  const stopWatching = watchGuarded(guarded, end);
  return {
    command: policy.program,
    args,
    // Perl complains of a locale that is not installed.
    env: { ...policy.env, PERL_BADLANG: '0' },
    cleanUp() {
      stopWatching();
      cleanUp();
    },
  };
}
