import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { folderWith } from '#test/support/folders.ts';

function isWatched(folder: string): boolean {
  const watch = `ino:${statSync(folder).ino.toString(16)} `;
  return readdirSync('/proc/self/fdinfo').some((fd) => {
    try {
      return readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8').includes(watch);
    } catch {
      return false;
    }
  });
}

test.runIf(process.platform === 'linux')(
  'no folder is watched during a move, and edits are seen after it',
  async () => {
    const home = folderWith({ 'profiles/ada/config.yaml': '', 'profiles/ada/skills/a/SKILL.md': '' });
    const skill = join(home, 'profiles/ada/skills/a');
    const onChange = vi.fn();
    const profiles = openProfiles(home, onChange);
    onTestFinished(profiles.close);
    profiles.watch();
    await expect.poll(() => onChange).toHaveBeenCalled();
    expect(isWatched(skill)).toBe(true);

    const look = () => profiles.unwatched(() => isWatched(skill));
    expect(await Promise.all([look(), look()])).toEqual([false, false]);
    onChange.mockClear();
    await expect.poll(() => onChange).toHaveBeenCalled();
    onChange.mockClear();
    writeFileSync(join(skill, 'SKILL.md'), 'Edited');
    await expect.poll(() => onChange).toHaveBeenCalled();
  },
);
