// The host's half of skill_view.
import { readFileSync, statSync } from 'node:fs';
import { exactText } from '#files/text.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { readText } from '#host/base/files/text-file.ts';
import { Refusal } from '#shared/refusal.ts';
import { MAX_SKILL_LENGTH, SKILL_FILE, type SkillDelivery, type SkillRequest } from '#shared/skill.ts';
import { filesOf, filesToCopy, pathIn } from './folder.ts';
import { type LoadedSkill, skillNamed, usableSkills } from './library.ts';

export const otherFiles = ({ path }: LoadedSkill): string[] =>
  path ? filesOf(path).filter((file) => file !== SKILL_FILE) : [];

/** The path of a file that the skill has. */
export function requireFile(skill: LoadedSkill, file: string): string {
  const path = skill.path && pathIn(skill.path, file);
  if (path && statSync(path, { throwIfNoEntry: false })?.isFile()) return path;
  const files = [SKILL_FILE, ...otherFiles(skill)].join(', ');
  throw new Refusal(
    `${skill.name} has no file ${file}. It has: ${files}.`,
    `${skill.name} 没有文件 ${file}。现有：${files}。`,
  );
}

export function readSkillFile(skill: LoadedSkill, file: string): string {
  if (file === SKILL_FILE) return skill.text;
  const path = requireFile(skill, file);
  const { size } = statSync(path);
  if (size <= MAX_SKILL_LENGTH && exactText(readFileSync(path))) return readText(path);
  throw new Refusal(
    `${file} (${size} bytes) is binary, cannot be decoded or is too long to show. Use it from the skill's folder, with the terminal.`,
    `${file}（${size} 字节）是二进制文件、无法解码或太长，不能显示。`,
  );
}

async function archiveOf(folder: string): Promise<string> {
  const { create } = await import('tar');
  // `./`, since tar takes a leading `@` to name another archive.
  const files = filesToCopy(folder).map((file) => `./${file}`);
  return (await create({ cwd: folder, portable: true }, files).concat()).toString('base64');
}

export async function deliverSkill(
  profiles: Profiles,
  profile: string,
  { name, file, remote }: SkillRequest,
): Promise<SkillDelivery> {
  const skill = skillNamed(usableSkills(profiles, profile), name);
  if (file && file !== SKILL_FILE) return { text: readSkillFile(skill, file) };
  const { text, path } = skill;
  const files = otherFiles(skill);
  if (!path || files.length === 0) return { text };
  return { text, folder: { path, files, archive: remote ? await archiveOf(path) : undefined } };
}
