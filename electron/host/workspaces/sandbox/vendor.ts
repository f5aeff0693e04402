// What the sandbox of another vendor's agent is given of that vendor's folder, which every other sandbox hides.
import {
  type Dirent,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { adaptersFolder } from '#host/agents/adapters/locate.ts';
import { realPath } from '#host/base/files/paths.ts';
import { Refusal } from '#shared/refusal.ts';
import type { RuntimePreset } from '#shared/runtimes.ts';
import { isWithin, type SandboxRule } from '#shared/sandbox.ts';

export const needsNetwork = (profile: string, { label }: RuntimePreset): Refusal =>
  new Refusal(
    `${label} calls its model from inside the sandbox, so ${profile} needs the network. Switch it on in the agent's settings, or with: troupe -p ${profile} config unset terminal.network`,
    `${label} 在沙盒内部调用模型，因此 ${profile} 需要联网。请在智能体设置中开启网络。`,
  );

/** Whether a path that other sandboxes hide is this vendor's, and so is left to `vendorRules`. */
export const isVendors = (preset: RuntimePreset | undefined, path: string): boolean =>
  preset !== undefined &&
  [preset.folder, ...preset.reads].some((name) => isWithin(join(homedir(), name), path));

const DATABASE = /\.(sqlite|db)(-\w+)?$/;

/** Caches, logs and drafts, which the person's own sessions replace at any time. That would end a sandbox that guarded them. */
const DATA = /^(?!.*(settings|config)).*\.(jsonl?|log|bak|locks?)$|\.tmp\.|.\.tmp$/;

const isState = ({ state, settings }: RuntimePreset, name: string): boolean =>
  !Object.hasOwn(settings, name) && (state.test(name) || DATABASE.test(name) || DATA.test(name));

/** The folder itself is writable, since a login is renewed by replacing its file. */
function inPlace(preset: RuntimePreset, folder: string, entries: Dirent[]): SandboxRule[] {
  const present = entries.map(({ name }) => name).filter((name) => !isState(preset, name));
  return [
    { path: folder, access: 'write' },
    ...[...new Set([...present, ...Object.keys(preset.settings)])].map((name): SandboxRule => ({
      path: join(folder, name),
      access: 'read',
      placeholder: preset.settings[name],
    })),
  ];
}

/**
 * No mount can keep a link, such as a dotfile manager makes, from being replaced. So a folder with links is shown as
 * `standIn`, with copies of them. A database is left out, since its journal would land in the stand-in.
 */
function asStandIn(preset: RuntimePreset, folder: string, entries: Dirent[], standIn: string): SandboxRule[] {
  mkdirSync(standIn, { recursive: true, mode: 0o700 });
  for (const entry of readdirSync(standIn, { withFileTypes: true }))
    if (entry.isSymbolicLink()) rmSync(join(standIn, entry.name));
  const rules: SandboxRule[] = [{ path: folder, access: 'write', source: standIn }];
  for (const entry of entries.filter(({ name }) => !DATABASE.test(name))) {
    const [path, copy] = [join(folder, entry.name), join(standIn, entry.name)];
    if (entry.isSymbolicLink()) {
      rmSync(copy, { recursive: true, force: true });
      symlinkSync(readlinkSync(path), copy);
    } else rules.push({ path, access: isState(preset, entry.name) ? 'write' : 'read' });
  }
  return rules;
}

/**
 * What the person's own sessions would load from the folder is read-only, or swapped for an empty folder in `temp`.
 * No link in it is followed, since the agent could have made it.
 */
export function vendorRules(preset: RuntimePreset, temp: string): SandboxRule[] {
  mkdirSync(join(homedir(), preset.folder), { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries(preset.needs ?? {})) {
    const path = join(homedir(), name);
    mkdirSync(dirname(path), { recursive: true });
    if (!existsSync(path)) writeFileSync(path, text);
  }
  const folder = realPath(join(homedir(), preset.folder));
  const scripts = preset.scripts.flatMap((name): SandboxRule[] => {
    const [path, source] = [join(folder, name), join(temp, name.replaceAll('/', '-'))];
    for (const each of [path, source]) mkdirSync(each, { recursive: true, mode: 0o700 });
    return realPath(path) === path ? [{ path, access: 'write', source }] : [];
  });
  const entries = readdirSync(folder, { withFileTypes: true });
  // macOS guards a path by its name, link or not.
  const hasLinks = process.platform === 'linux' && entries.some((entry) => entry.isSymbolicLink());
  const reads = [adaptersFolder(), ...preset.reads.map((name) => join(homedir(), name))];
  return [
    ...(hasLinks
      ? asStandIn(preset, folder, entries, join(temp, 'folder'))
      : inPlace(preset, folder, entries)),
    ...scripts,
    ...reads.map((path): SandboxRule => ({ path: realPath(path), access: 'read' })),
  ];
}
