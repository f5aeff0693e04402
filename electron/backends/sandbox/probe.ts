// Proves that the sandbox can start here, and says why when it cannot.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import type { SandboxRule, SandboxStatus } from '#shared/sandbox.ts';
import { quote } from '#shared/text.ts';
import { baseEnvironment, onPath } from '../local/environment.ts';
import { isolation } from './bubblewrap.ts';

const PATIENCE_MS = 10_000;
const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

const INSTALL: Record<string, string> = {
  'apt-get': 'sudo apt-get install bubblewrap',
  dnf: 'sudo dnf install bubblewrap',
  pacman: 'sudo pacman -S bubblewrap',
  zypper: 'sudo zypper install bubblewrap',
};

const isSet = (name: string, value: string): boolean => {
  const file = `/proc/sys/${name.replace('.', '/')}`;
  return existsSync(file) && readFileSync(file, 'utf8').trim() === value;
};

const failed = (en: string, zh: string, fix: string | null = null): SandboxStatus => ({
  ok: false,
  cause: { en, zh },
  fix,
});

/** Null when the program succeeds. */
const complaintOf = (program: string, args: string[]): Promise<string | null> =>
  new Promise((resolve) => {
    execFile(program, args, { env: baseEnvironment(), timeout: PATIENCE_MS }, (error, _stdout, stderr) =>
      resolve(error && (stderr.trim().split('\n')[0] || `${error.signal ?? error.code}`)),
    );
  });

function explain(said: string): SandboxStatus {
  if (said.includes('Unknown option'))
    return failed('It needs bubblewrap 0.5 or later.', '需要 bubblewrap 0.5 或更高版本。');
  if (isSet('kernel.apparmor_restrict_unprivileged_userns', '1')) {
    // bubblewrap inherits it. A profile on bubblewrap itself would lift the rule for every program.
    const profile = `abi <abi/4.0>, profile troupe "${process.execPath}" flags=(unconfined) { userns, }`;
    return failed(
      `AppArmor does not let bubblewrap make a user namespace (${said}). Restart Troupe once that is mended.`,
      `AppArmor 不允许 bubblewrap 创建用户命名空间（${said}）。修复后请重启 Troupe。`,
      `echo ${quote(profile)} | sudo tee /etc/apparmor.d/troupe && sudo apparmor_parser -r /etc/apparmor.d/troupe`,
    );
  }
  if (['/.dockerenv', '/run/.containerenv'].some(existsSync)) {
    return failed(
      `Troupe runs in a container that allows no user namespaces (${said}).`,
      `Troupe 运行在不允许用户命名空间的容器中（${said}）。`,
      'docker run --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined …',
    );
  }
  const [off, on] =
    Object.entries({ 'kernel.unprivileged_userns_clone': 1, 'user.max_user_namespaces': 15_000 }).find(
      ([name]) => isSet(name, '0'),
    ) ?? [];
  return off
    ? failed(
        `User namespaces are switched off (${said}).`,
        `用户命名空间已被关闭（${said}）。`,
        `sudo sysctl -w ${off}=${on}`,
      )
    : failed(`bubblewrap said: ${said}`, `bubblewrap 报告：${said}`);
}

async function probeLinux(): Promise<SandboxStatus> {
  const program = onPath('bwrap');
  if (!program) {
    const [, install = null] = Object.entries(INSTALL).find(([manager]) => onPath(manager)) ?? [];
    return failed('bubblewrap is not installed.', '未安装 bubblewrap。', install);
  }
  // Every kind of mount and namespace that a policy uses. Inside, the shell must be the second process and see no /etc.
  const mounts = '--ro-bind / / --dev /dev --proc /proc --perms 0000 --tmpfs /etc --remount-ro /etc'.split(
    ' ',
  );
  const proof =
    '[ $$ = 2 ] && [ ! -e /etc/passwd ] && setsid -f true || { echo "The walls do not hold." >&2; exit 1; }';
  const said = await complaintOf(program, [...isolation(true), ...mounts, '/bin/sh', '-c', proof]);
  return said === null ? { ok: true, program } : explain(said);
}

async function probeMac(): Promise<SandboxStatus> {
  const { underSeatbelt } = await import('./seatbelt.ts');
  const rules: SandboxRule[] = [{ path: '/private/etc/hosts', access: 'none' }];
  const policy = { rules, network: true, env: {}, program: SANDBOX_EXEC, controlFolder: '' };
  const said = await complaintOf('/bin/sh', [
    '-c',
    underSeatbelt(policy, '! cat /etc/hosts >/dev/null 2>&1'),
  ]);
  return said === null
    ? { ok: true, program: SANDBOX_EXEC }
    : failed(`sandbox-exec said: ${said}`, `sandbox-exec 报告：${said}`);
}

export async function probeSandbox(): Promise<SandboxStatus> {
  if (process.platform === 'linux') return probeLinux();
  if (process.platform === 'darwin') return probeMac();
  return failed(
    'Troupe has no sandbox on this system. Give the agent the Docker backend, or run Troupe inside WSL 2.',
    'Troupe 在此系统上没有沙盒。请为智能体改用 Docker 运行环境，或在 WSL 2 中运行 Troupe。',
  );
}
