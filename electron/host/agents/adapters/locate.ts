// Where the programs that speak ACP are on this computer: in Troupe's own folder, or on the PATH.
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { onPath } from '#backends/local/environment.ts';
import { readState } from '#host/base/files/text-file.ts';
import { userCache } from '#host/base/utils/cache-folders.ts';
import { type PresetName, PRESETS } from '#shared/runtimes.ts';

/** Outside the home, since adapters are large, can be fetched again, and serve every home. */
export const adaptersFolder = (): string => join(userCache(), 'troupe', 'runtimes');

/** It exists only once the installation is whole. */
export const adapterFolder = (name: PresetName): string =>
  join(adaptersFolder(), `${name}-${PRESETS[name].version}`);

const manifest = z.object({ bin: z.record(z.string(), z.string()) });

/** The pinned version's program, in a folder that npm has installed it into. */
export function programIn(folder: string, name: PresetName): string | undefined {
  const { package: pinned, launch } = PRESETS[name];
  const root = join(folder, 'node_modules', pinned);
  const entry = readState(join(root, 'package.json'), manifest)?.bin[launch.command];
  return entry && existsSync(join(root, entry)) ? join(root, entry) : undefined;
}

/** The real path of a preset's program: the pinned version, else the person's own. */
export function findAdapter(name: PresetName): string | undefined {
  const found = programIn(adapterFolder(name), name) ?? onPath(PRESETS[name].launch.command);
  return found && realpathSync(found);
}

/** Whether the person uses this vendor's agent here. An adapter alone does not show that. */
export const isFound = (name: PresetName): boolean =>
  onPath(PRESETS[name].program) !== undefined || existsSync(join(homedir(), PRESETS[name].folder));
