// From an agent's `runtime` settings to the command that starts its program.
import { expandHome } from '#backends/local/expand-home.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { Refusal } from '#shared/refusal.ts';
import { type Launch, type PresetName, PRESETS, presetOf, type RuntimeSettings } from '#shared/runtimes.ts';
import { findAdapter } from './locate.ts';
import { launchOfFile } from './own-node.ts';

export const notInstalled = (name: PresetName): Refusal =>
  new Refusal(
    `The adapter for ${PRESETS[name].label} is not installed. Install it in the agent's settings, or run: troupe runtime install ${name}`,
    `尚未安装 ${PRESETS[name].label} 的适配器。请在智能体设置中安装，或运行：troupe runtime install ${name}`,
  );

function programOf(profile: string, { name, command }: RuntimeSettings, isLocal: boolean): Launch {
  if (command) return { command: isLocal ? expandHome(command) : command, args: [], env: {} };
  if (!name || name === 'custom') {
    throw new Refusal(
      `${profile} has no program to run. Name one in the agent's settings, or with: troupe -p ${profile} config set runtime.command PROGRAM`,
      `${profile} 还没有要运行的程序。请在智能体设置中填写。`,
    );
  }
  if (!isLocal) return { command: PRESETS[name].launch.command, args: [], env: {} };
  const found = findAdapter(name);
  if (!found) throw notInstalled(name);
  return launchOfFile(found);
}

/**
 * With the agent's secrets filled in. On a backend other than `local`, the program is the one on that machine's PATH.
 * `args` stand in for those of the settings. Refuses when there is nothing to start.
 */
export function launchOf(profiles: Profiles, profile: string, backend: string, args?: string[]): Launch {
  const runtime = profiles.expand(profile, profiles.settings(profile).runtime);
  const program = programOf(profile, runtime, backend === 'local');
  const usual = presetOf(runtime.name)?.launch;
  return {
    command: program.command,
    args: [...program.args, ...(args ?? runtime.args ?? usual?.args ?? [])],
    env: { ...program.env, ...usual?.env, ...runtime.env },
  };
}
