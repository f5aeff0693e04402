// What the sandbox of another vendor's agent is given of that vendor's folder, which every other sandbox hides.
import { mkdirSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { adaptersFolder } from '#host/agents/adapters/locate.ts';
import { realPath } from '#host/base/files/paths.ts';
import { Refusal } from '#shared/refusal.ts';
import type { RuntimePreset } from '#shared/runtimes.ts';
import type { SandboxRule } from '#shared/sandbox.ts';

export const needsNetwork = (profile: string, { label }: RuntimePreset): Refusal =>
  new Refusal(
    `${label} calls its model from inside the sandbox, so ${profile} needs the network. Switch it on in the agent's settings, or with: troupe -p ${profile} config unset terminal.network`,
    `${label} 在沙盒内部调用模型，因此 ${profile} 需要联网。请在智能体设置中开启网络。`,
  );

/**
 * The folder itself is writable, since a login is renewed by replacing its file. What the person's own sessions would
 * load from there is read-only, or swapped for an empty folder in `temp`.
 */
export function vendorRules(preset: RuntimePreset, temp: string): SandboxRule[] {
  mkdirSync(join(homedir(), preset.folder), { recursive: true, mode: 0o700 });
  const folder = realPath(join(homedir(), preset.folder));
  const present = readdirSync(folder).filter((name) => !preset.state.test(name));
  const settings = [...new Set([...present, ...Object.keys(preset.settings)])].map((name): SandboxRule => ({
    path: realPath(join(folder, name)),
    access: 'read',
    placeholder: preset.settings[name],
  }));
  const scripts = preset.scripts.map((name): SandboxRule => {
    const [path, source] = [join(folder, name), join(temp, name.replaceAll('/', '-'))];
    for (const each of [path, source]) mkdirSync(each, { recursive: true, mode: 0o700 });
    return { path: realPath(path), access: 'write', source };
  });
  const reads = [adaptersFolder(), ...preset.reads.map((name) => join(homedir(), name))];
  return [
    { path: folder, access: 'write' },
    ...settings,
    ...scripts,
    ...reads.map((path): SandboxRule => ({ path: realPath(path), access: 'read' })),
  ];
}
