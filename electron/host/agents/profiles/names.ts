import { existsSync } from 'node:fs';
import { isProfileName, isReservedName, PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { quoted } from '#shared/text.ts';
import { profileDir } from './layout.ts';
import type { Profiles } from './profiles.ts';

/** Windows takes a folder of such a name for a device. */
const isDevice = (name: string): boolean =>
  process.platform === 'win32' && /^(con|prn|aux|nul|(com|lpt)\d)$/.test(name);

/** Refuses a name that a new or renamed profile cannot have. */
export function requireFreeName(home: string, name: string): void {
  const shown = quoted(name);
  if (isReservedName(name) || isDevice(name)) {
    throw new Refusal(`The name ${shown} is reserved. Pick another.`, `名称 ${shown} 是保留名称，请换一个。`);
  }
  if (!isProfileName(name)) {
    throw new Refusal(
      `${shown} cannot be an agent's name. Use up to 64 lower-case letters, digits, - and _, starting with a letter or digit.`,
      `${shown} 不能用作智能体名称。请使用最多 64 个小写字母、数字、- 或 _，并以字母或数字开头；中文可以写在显示名称里。`,
    );
  }
  if (existsSync(profileDir(home, name))) {
    throw new Refusal(
      `An agent named ${shown} already exists. Pick another name.`,
      `已有名为 ${shown} 的智能体，请换一个名称。`,
    );
  }
}

export function requireReviewer(profiles: Profiles, reviewer: string | null): string | null {
  if (reviewer !== null && reviewer !== PERSON) profiles.require(reviewer);
  return reviewer;
}
