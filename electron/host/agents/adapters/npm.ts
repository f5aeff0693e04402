// npm, run on Troupe's own Node: the person's, which knows their registry, or else a copy that is fetched for one use.
import { spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { baseEnvironment, onPath } from '#backends/local/environment.ts';
import { NetworkFault } from '#network/faults.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Launch } from '#shared/runtimes.ts';
import { launchOfFile, ownNodeFolder } from './own-node.ts';

const PINNED = {
  path: 'npm/-/npm-11.21.3.tgz',
  sha512: '5Cf+jE+XctbhH/zjOOqXC+ity7eec/Tkk4Ql38tf6w+1htp2wYPHmE4c1R1Es3DY227Ac14+SLrlYJwkBicbTg==',
};

const KEPT_LINES = 6;

async function download(folder: string, signal: AbortSignal): Promise<string> {
  const registry = process.env.npm_config_registry || 'https://registry.npmjs.org';
  const url = `${registry.replace(/\/$/, '')}/${PINNED.path}`;
  const response = await fetch(url, { signal }).catch((error: unknown) => {
    if (error instanceof NetworkFault) throw error;
  });
  if (!response?.ok) {
    const { host } = new URL(url);
    throw new Refusal(
      `npm could not be fetched from ${host}. Check the connection, and try again.`,
      `无法从 ${host} 获取 npm。请检查网络连接后重试。`,
    );
  }
  const bytes = Buffer.from(await response.arrayBuffer());
  if (hash('sha512', bytes, 'base64') !== PINNED.sha512) {
    throw new Refusal(
      'The copy of npm that arrived is not the published one, so it was not run.',
      '下载到的 npm 与发布的版本不符，因此没有运行。',
    );
  }
  mkdirSync(folder, { recursive: true });
  await pipeline([bytes], (await import('tar')).extract({ cwd: folder, strip: 1 }));
  return join(folder, 'bin', 'npm-cli.js');
}

/** `folder` is where a fetched copy goes. */
export async function findNpm(folder: string, signal: AbortSignal): Promise<Launch> {
  const theirs = onPath('npm');
  // A version manager's stand-in for npm goes by the name that it was called with.
  if (theirs) return launchOfFile(realpathSync(theirs).endsWith('.js') ? realpathSync(theirs) : theirs);
  return launchOfFile(await download(folder, signal));
}

interface NpmRun {
  cwd: string;
  signal: AbortSignal;
  /** For each package that has arrived. */
  onPackage(): void;
}

/** Resolves to null when it succeeds, and otherwise to the start of its complaint. */
export async function runNpm(npm: Launch, args: string[], run: NpmRun): Promise<string | null> {
  const base = baseEnvironment();
  const settings = Object.entries(process.env).filter(([name]) =>
    /^npm_config_(registry|userconfig|cache|cafile)$/i.test(name),
  );
  const child = spawn(npm.command, [...npm.args, ...args, '--loglevel=http', '--no-update-notifier'], {
    cwd: run.cwd,
    env: {
      ...base,
      ...Object.fromEntries(settings),
      ...npm.env,
      PATH: ownNodeFolder() + delimiter + base.PATH,
    },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  // npm takes its time over any gentler signal, to tidy a folder that is thrown away.
  const kill = (): void => void child.kill('SIGKILL');
  run.signal.addEventListener('abort', kill);
  process.once('exit', kill);
  const said: string[] = [];
  createInterface(child.stderr).on('line', (line) => {
    if (!line.startsWith('npm http')) said.push(line);
    else if (/(GET 200|cache) .*\.tgz/.test(line)) run.onPackage();
  });
  const [status] = await once(child, 'close').finally(() => process.off('exit', kill));
  return status === 0 ? null : said.slice(0, KEPT_LINES).join('\n');
}
