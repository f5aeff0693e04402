// A daemon that clears its environment and leaves its session cannot be traced to whoever started it. On Linux, a
// process can ask to become the parent of all its orphaned descendants. Unlike a namespace, that takes no right away,
// so sudo, Docker and ssh-agent work as ever.
import { existsSync } from 'node:fs';
import type { Transport } from '../transport.ts';
import { type LiveProcess, liveProcesses } from './processes.ts';
import { endProcesses } from './scope.ts';

export const PERL = '/usr/bin/perl';

/** The number of the system call `prctl`. */
const PRCTL: Partial<Record<string, number>> = { x64: 157, arm64: 167 };

/** 36 is PR_SET_CHILD_SUBREAPER. When its command has ended, it kills all that it has adopted and may kill. */
const REAPER = String.raw`syscall 0 + shift, 36, 1, 0, 0, 0; delete $ENV{PERL_BADLANG};
defined($pid = fork) or exit 126;
unless ($pid) { setpgrp; $ENV{TROUPE_SCOPE} .= '/command'; exec @ARGV; exit 127 }
close STDIN; close STDOUT; close STDERR;
1 until ($gone = wait) == $pid or $gone < 0;
$code = $? & 127 ? 128 + ($? & 127) : $? >> 8;
sub children { map { open(my $f, '<', $_); <$f> =~ /^(\d+) .*\) \S $$ /s ? $1 : () } glob '/proc/[0-9]*/stat' }
while (@left = grep { kill 9, $_ } children) { waitpid $_, 0 for @left }
exit $code`;

type Spawn = (program: string, args: string[], env: Record<string, string>) => ReturnType<Transport['exec']>;

/** The parts of a local transport that let no process get away, where the system has the means. */
export function reaping(
  spawn: Spawn,
  env: Record<string, string>,
  scope: string,
): Partial<Pick<Transport, 'exec' | 'hasDaemons' | 'endDaemons'>> {
  const prctl = PRCTL[process.arch];
  if (process.platform !== 'linux' || !prctl || !existsSync(PERL)) return {};
  const own = `${scope}/reaper`;
  let isUsed = false;

  function daemonTest(): (entry: LiveProcess) => boolean {
    const reapers = new Set(liveProcesses().flatMap((it) => (it.scope === own ? it.pid : [])));
    return (entry) => reapers.has(entry.parent) && entry.scope !== `${own}/command` && entry.scope !== own;
  }

  return {
    exec(script) {
      isUsed = true;
      const args = ['-e', REAPER, `${prctl}`, '/bin/sh', '-c', script];
      // Perl complains of a locale that is not installed.
      return spawn(PERL, args, { ...env, TROUPE_SCOPE: own, PERL_BADLANG: '0' });
    },
    hasDaemons: async () => isUsed && liveProcesses().some(daemonTest()),
    endDaemons: async () => (isUsed ? endProcesses(daemonTest()) : undefined),
  };
}
