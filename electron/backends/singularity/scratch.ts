// The /tmp of one task's containers. Its agent, its subagents and its checks each have a container, and must see the same.
import { lstatSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BackendSpec } from '#shared/backend.ts';
import { Refusal } from '#shared/refusal.ts';
import { sandboxName } from '../sandbox-name.ts';

const PIPES = 'pipes-';

interface Scratch {
  workdir: string;
  /** This container's own. */
  pipes: string;
  /** The last to leave deletes it all. */
  leave(): Promise<void>;
}

export function joinScratch(spec: BackendSpec): Scratch {
  const workdir = join(tmpdir(), sandboxName(spec, false, process.getuid?.()));
  mkdirSync(workdir, { recursive: true, mode: 0o700 });
  // Its name can be guessed, and these machines are often shared.
  if (lstatSync(workdir).uid !== process.getuid?.()) {
    throw new Refusal(
      `${workdir} belongs to another user. Set TMPDIR to a folder of your own.`,
      `${workdir} 属于其他用户。请将 TMPDIR 设为你自己的文件夹。`,
    );
  }
  const pipes = mkdtempSync(join(workdir, PIPES));
  return {
    workdir,
    pipes,
    async leave() {
      rmSync(pipes, { recursive: true, force: true });
      if (readdirSync(workdir).some((name) => name.startsWith(PIPES))) return;
      // Out of the way first, since another may join while it is being deleted.
      const aside = mkdtempSync(`${workdir}-`);
      renameSync(workdir, aside);
      await rm(aside, { recursive: true, force: true });
    },
  };
}
