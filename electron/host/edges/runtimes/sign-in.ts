// The vendor's own sign-in, as a command for a terminal. Troupe never opens what it stores.
import { launchOf } from '#host/agents/adapters/launch.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { hasNoRuntime } from '#host/runs/runtimes/probe.ts';
import { Refusal } from '#shared/refusal.ts';
import { type PresetName, PRESETS } from '#shared/runtimes.ts';
import { quote } from '#shared/text.ts';
import { trying } from './trying.ts';

/** With these it can open the person's browser. */
const DESKTOP = /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_CURRENT_DESKTOP|BROWSER)$/;

export function signInCommand(
  all: Profiles,
  profile: string,
  preset: PresetName | undefined,
): { command: string; env: Record<string, string> } {
  const profiles = trying(all, profile, preset);
  const { runtime, terminal } = profiles.settings(profile);
  if (!runtime.name) throw hasNoRuntime(profile);
  if (runtime.name === 'custom') {
    throw new Refusal(
      'Troupe does not know how this program signs in. Run its own sign-in command in a terminal.',
      'Troupe 不知道这个程序如何登录。请在终端中运行它自己的登录命令。',
    );
  }
  const { command, args, env } = launchOf(
    profiles,
    profile,
    terminal.backend,
    PRESETS[runtime.name].loginArgs,
  );
  const desktop = Object.entries(process.env).filter(
    (entry): entry is [string, string] => terminal.backend === 'local' && DESKTOP.test(entry[0]),
  );
  return {
    // It has no sandbox, so it must not start in a folder where an agent could have left settings or hooks for it.
    command: `cd && exec ${[command, ...args].map(quote).join(' ')}`,
    env: { ...Object.fromEntries(desktop), ...env },
  };
}
