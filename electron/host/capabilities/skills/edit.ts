// Changing a profile's skills, for the person and for the agent alike.
import { chmodSync, existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setConfig } from '#host/agents/profiles/config.ts';
import { trashDir } from '#host/agents/profiles/layout.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { writeText } from '#host/base/files/text-file.ts';
import { Refusal } from '#shared/refusal.ts';
import { MAX_SKILL_LENGTH, SKILL_FILE } from '#shared/skill.ts';
import { pathIn } from './folder.ts';
import { requireFrontMatter, requireSkillName } from './front-matter.ts';
import { findSkill, listSkills, type LoadedSkill, skillsDir } from './library.ts';

const cleaned = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n');

function writeFile(profiles: Profiles, path: string, text: string): void {
  if (text.length > MAX_SKILL_LENGTH) {
    throw new Refusal(
      `${basename(path)} is too long: the limit is ${MAX_SKILL_LENGTH} characters.`,
      `${basename(path)} 太长：最多 ${MAX_SKILL_LENGTH} 个字符。`,
    );
  }
  mkdirSync(dirname(path), { recursive: true });
  writeText(path, text);
  if (text.startsWith('#!')) chmodSync(path, 0o755);
  profiles.changed();
}

/** Where a new skill of this name goes. */
export function freeFolder(profiles: Profiles, profile: string, name: string): string {
  const folder = join(skillsDir(profiles, profile), requireSkillName(name));
  if (!existsSync(folder)) return folder;
  throw new Refusal(`${folder} is already there. Choose another name.`, `${folder} 已存在。请换一个名称。`);
}

function requireUnused(profiles: Profiles, profile: string, name: string): void {
  if (!listSkills(profiles, profile).some((skill) => skill.name === name)) return;
  throw new Refusal(
    `There is already a skill named "${name}". Edit it, or choose another name.`,
    `已有名为“${name}”的技能。请编辑它，或换一个名称。`,
  );
}

/** Returns its name, which is the one in its front matter if it has one. */
export function createSkill(profiles: Profiles, profile: string, given: string, fallbackName = ''): string {
  const text = cleaned(given);
  const { name = fallbackName } = requireFrontMatter(text);
  requireUnused(profiles, profile, name);
  writeFile(profiles, join(freeFolder(profiles, profile, name), SKILL_FILE), text);
  return name;
}

/** Returns its name, which the edit may have changed. A bundled skill becomes the profile's own. */
export function editSkill(profiles: Profiles, profile: string, skill: LoadedSkill, given: string): string {
  const text = cleaned(given);
  const { name = basename(skill.path ?? skill.name) } = requireFrontMatter(text);
  if (name !== skill.name) requireUnused(profiles, profile, requireSkillName(name));
  writeFile(profiles, join(skill.path ?? freeFolder(profiles, profile, name), SKILL_FILE), text);
  return name;
}

/** Writes any file of a skill. SKILL.md is checked like any edit of it. */
export function writeSkillFile(
  profiles: Profiles,
  profile: string,
  skill: LoadedSkill,
  file: string,
  text: string,
): void {
  const folder = skill.path ?? join(skillsDir(profiles, profile), skill.name);
  const path = pathIn(folder, file);
  if (path === join(folder, SKILL_FILE)) return void editSkill(profiles, profile, skill, text);
  if (!skill.path) editSkill(profiles, profile, skill, skill.text);
  writeFile(profiles, path, text);
}

/** Moves a skill's folder or file to the home's trash, and returns where it now is. */
export function moveToTrash(profiles: Profiles, path: string): string {
  const target = join(mkdtempSync(join(trashDir(profiles.home), 'skill-')), basename(path));
  renameSync(path, target);
  profiles.changed();
  return target;
}

export function deleteSkill(profiles: Profiles, { name, path }: LoadedSkill): string {
  if (path) return moveToTrash(profiles, path);
  throw new Refusal(
    `${name} comes with Troupe, so it cannot be deleted. It can be switched off.`,
    `${name} 是 Troupe 自带的，不能删除，但可以关闭。`,
  );
}

export function enableSkill(profiles: Profiles, profile: string, name: string, enabled: boolean): void {
  findSkill(profiles, profile, name);
  const others = profiles.settings(profile).skills.disabled.filter((other) => other !== name);
  const disabled = enabled ? others : [...others, name];
  setConfig(profiles, profile, { 'skills.disabled': disabled.length > 0 ? disabled : null });
}
