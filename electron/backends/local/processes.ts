import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

export interface LiveProcess {
  pid: number;
  parent: number;
  group: number;
  /** Its TROUPE_SCOPE, when it has one and is this user's. */
  scope: string | undefined;
}

/** Every process on this machine, less the zombies and the kernel's own. */
export function liveProcesses(): LiveProcess[] {
  if (process.platform === 'win32') return [];
  return process.platform === 'linux' ? fromProc() : fromPs();
}

const KERNEL_THREAD = 0x200000;

function fromProc(): LiveProcess[] {
  return readdirSync('/proc').flatMap((name) => {
    const stat = /^\d+$/.test(name) && readProc(name, 'stat');
    if (!stat) return [];
    // The program's name comes before these fields, in brackets, and may hold anything.
    const [state, parent, group, , , , flags] = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 7);
    if (state === 'Z' || state === 'X' || Number(flags) & KERNEL_THREAD) return [];
    let environment: string | undefined;
    return {
      pid: Number(name),
      parent: Number(parent),
      group: Number(group),
      // The look for daemons, which follows each command, asks this of few processes.
      get scope() {
        environment ??= `\0${readProc(name, 'environ')}`;
        return environment.split('\0TROUPE_SCOPE=')[1]?.split('\0', 1)[0];
      },
    };
  });
}

function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // It has just ended, or is another user's.
    return '';
  }
}

function fromPs(): LiveProcess[] {
  const table = execFileSync('/bin/ps', ['-axEww', '-o', 'pid=,ppid=,pgid=,state=,command='], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return table.split('\n').flatMap((line) => {
    const [pid, parent, group, state] = line.trim().split(/\s+/, 4);
    if (!state || state.startsWith('Z')) return [];
    const scope = /.* TROUPE_SCOPE=(\S+)/.exec(line)?.[1];
    return { pid: Number(pid), parent: Number(parent), group: Number(group), scope };
  });
}
