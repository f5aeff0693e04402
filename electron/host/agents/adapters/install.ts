// Installs a preset's pinned package. It is built beside its place and then moved there, so it is whole or not there.
import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import { type PresetName, PRESETS } from '#shared/runtimes.ts';
import { adapterFolder, adaptersFolder, programIn } from './locate.ts';
import { findNpm, runNpm } from './npm.ts';

const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 5 });

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A draft is named after the process that builds it. */
async function removeAbandonedDrafts(): Promise<void> {
  for (const name of readdirSync(adaptersFolder())) {
    const pid = /^\.draft-(\d+)-/.exec(name)?.[1];
    if (pid && !isAlive(Number(pid))) await remove(join(adaptersFolder(), name));
  }
}

/** Replaces a copy that is there only once the new one is whole. */
export async function installAdapter(
  name: PresetName,
  signal: AbortSignal,
  onProgress: (doing: Phrase) => void,
): Promise<void> {
  const { label, package: pinned, version } = PRESETS[name];
  mkdirSync(adaptersFolder(), { recursive: true });
  await removeAbandonedDrafts();
  const draft = await mkdtemp(join(adaptersFolder(), `.draft-${process.pid}-`));
  try {
    const npm = await findNpm(join(draft, 'npm'), signal);
    let count = 0;
    function onPackage(): void {
      count += 1;
      onProgress({ en: `Downloading… packages so far: ${count}`, zh: `正在下载…已完成 ${count} 个软件包` });
    }
    async function run(cwd: string, ...args: string[]): Promise<void> {
      signal.throwIfAborted();
      const complaint = await runNpm(npm, args, { cwd, signal, onPackage });
      if (complaint === null) return;
      throw new Refusal(
        `The adapter for ${label} could not be installed. Check the connection, and try again. npm said:\n${complaint}`,
        `未能安装 ${label} 的适配器。请检查网络连接后重试。npm 的输出：\n${complaint}`,
      );
    }

    const built = join(draft, 'built');
    mkdirSync(built);
    writeFileSync(join(built, 'package.json'), JSON.stringify({ dependencies: { [pinned]: version } }));
    await run(built, 'install', '--ignore-scripts', '--include=optional', '--no-audit', '--no-fund');
    // Its own script picks the binary for this computer. Those of its dependencies are never run.
    await run(join(built, 'node_modules', pinned), 'run', 'postinstall', '--if-present');
    if (!programIn(built, name)) {
      throw new Refusal(
        `${pinned} ${version} arrived without its program, so it was not installed.`,
        `下载到的 ${pinned} ${version} 中没有可运行的程序，因此未安装。`,
      );
    }
    if (existsSync(adapterFolder(name))) renameSync(adapterFolder(name), join(draft, 'old'));
    renameSync(built, adapterFolder(name));
  } catch (error) {
    throw signal.aborted ? new Refusal('The installation was cancelled.', '安装已取消。') : error;
  } finally {
    await remove(draft);
  }
}
