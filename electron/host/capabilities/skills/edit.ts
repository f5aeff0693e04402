// Changing a profile's skills, for the person and for the agent alike.
import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setConfig } from '#host/agents/profiles/config.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { writeText } from '#host/base/files/text-file.ts';
import { Refusal } from '#shared/refusal.ts';
import { MAX_SKILL_LENGTH, SKILL_FILE } from '#shared/skill.ts';
import { pathIn } from './folder.ts';
import { requireFrontMatter, requireSkillName } from './front-matter.ts';
import { loggedRemoval, loggedWrite, type SkillEditor } from './journal.ts';
import { findSkill, listSkills, type LoadedSkill, skillsDir } from './library.ts';

const cleaned = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n');

function writeFile(editor: SkillEditor, skill: string, path: string, text: string): void {
  if (text.length > MAX_SKILL_LENGTH) {
    throw new Refusal(
      `${basename(path)} is too long: the limit is ${MAX_SKILL_LENGTH} characters.`,
      `${basename(path)} 太长：最多 ${MAX_SKILL_LENGTH} 个字符。`,
    );
  }
  mkdirSync(dirname(path), { recursive: true });
  loggedWrite(editor, skill, path, () => writeText(path, text));
  if (text.startsWith('#!')) chmodSync(path, 0o755);
  editor.profiles.changed();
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
export function createSkill(editor: SkillEditor, given: string, fallbackName = ''): string {
  const { profiles, profile } = editor;
  const text = cleaned(given);
  const { name = fallbackName } = requireFrontMatter(text);
  requireUnused(profiles, profile, name);
  writeFile(editor, name, join(freeFolder(profiles, profile, name), SKILL_FILE), text);
  return name;
}

/** Returns its name, which the edit may have changed. A bundled skill becomes the profile's own. */
export function editSkill(editor: SkillEditor, skill: LoadedSkill, given: string): string {
  const { profiles, profile } = editor;
  const text = cleaned(given);
  const { name = basename(skill.path ?? skill.name) } = requireFrontMatter(text);
  if (name !== skill.name) requireUnused(profiles, profile, requireSkillName(name));
  writeFile(editor, name, join(skill.path ?? freeFolder(profiles, profile, name), SKILL_FILE), text);
  // The switch goes by name. The old name stays off, for a bundled skill that has it.
  const isOff = profiles.settings(profile).skills.disabled.includes(name);
  if (isOff === skill.enabled) enableSkill(profiles, profile, name, skill.enabled);
  return name;
}

/** Writes any file of a skill. SKILL.md is checked like any edit of it. */
export function writeSkillFile(editor: SkillEditor, skill: LoadedSkill, file: string, text: string): void {
  const folder = skill.path ?? join(skillsDir(editor.profiles, editor.profile), skill.name);
  const path = pathIn(folder, file);
  if (path === join(folder, SKILL_FILE)) return void editSkill(editor, skill, text);
  if (!skill.path) editSkill(editor, skill, skill.text);
  writeFile(editor, skill.name, path, text);
}

export function deleteSkill(editor: SkillEditor, { name, path }: LoadedSkill): string {
  if (path) return loggedRemoval(editor, name, path);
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
