// Windows has no POSIX shell of its own, so the local backend borrows Git's or WSL's.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { win32 } from 'node:path';
import { Refusal } from '#shared/refusal.ts';

export interface WindowsShell {
  program: string;
  /** Come before the script. */
  args: string[];
}

interface Machine {
  env: NodeJS.ProcessEnv;
  has(path: string): boolean;
  /** wsl.exe is there even when no distribution is. */
  wslWorks(): boolean;
}

const thisMachine: Machine = {
  env: process.env,
  has: existsSync,
  wslWorks: () => spawnSync('wsl.exe', ['--exec', 'true'], { windowsHide: true }).status === 0,
};

function gitBash(machine: Machine): string | undefined {
  const { PATH = '', PROGRAMFILES, LOCALAPPDATA } = machine.env;
  // Found by way of git.exe, because the bash.exe on the PATH is usually WSL's launcher.
  const installs = [
    ...PATH.split(';').flatMap((folder) =>
      machine.has(win32.join(folder, 'git.exe')) ? win32.dirname(folder) : [],
    ),
    ...(PROGRAMFILES ? [win32.join(PROGRAMFILES, 'Git')] : []),
    ...(LOCALAPPDATA ? [win32.join(LOCALAPPDATA, 'Programs', 'Git')] : []),
  ];
  return installs.map((root) => win32.join(root, 'bin', 'bash.exe')).find((path) => machine.has(path));
}

/** The folder under which the shell finds this machine's drives: `/c` in Git Bash, and `/mnt/c` in WSL. */
export const windowsDrives = (machine: Machine = thisMachine): string => (gitBash(machine) ? '' : '/mnt');

export function windowsShell(machine: Machine = thisMachine): WindowsShell {
  const program = gitBash(machine);
  if (program) return { program, args: ['-c'] };
  if (machine.wslWorks()) return { program: 'wsl.exe', args: ['--exec', 'sh', '-c'] };
  throw new Refusal(
    'Agents need a POSIX shell on Windows. Install Git for Windows (winget install Git.Git), or WSL (wsl --install).',
    '在 Windows 上，智能体需要 POSIX shell。请安装 Git for Windows（winget install Git.Git）或 WSL（wsl --install）。',
  );
}
