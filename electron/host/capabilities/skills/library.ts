// A profile's skills: the folders under its skills/, over the ones that come with Troupe.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { isClutter } from '#host/base/files/paths.ts';
import { readText } from '#host/base/files/text-file.ts';
import { nearest } from '#host/base/utils/nearest.ts';
import { BUNDLED_SKILLS } from '#resources/skills/bundled.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import { MAX_SKILL_DEPTH, MAX_SKILL_LENGTH, type Skill, SKILL_FILE } from '#shared/skill.ts';
import { quoted } from '#shared/text.ts';
import { skillFolders } from './folder.ts';
import { readFrontMatter } from './front-matter.ts';

export interface StoredSkill extends Omit<Skill, 'enabled'> {
  text: string;
}

export type LoadedSkill = StoredSkill & Skill;

/** A character is at most three bytes. */
const MAX_BYTES = MAX_SKILL_LENGTH * 3;

const TOO_LONG: Phrase = {
  en: `Its ${SKILL_FILE} is too long: the limit is ${MAX_SKILL_LENGTH} characters. Move details into other files.`,
  zh: `它的 ${SKILL_FILE} 太长：最多 ${MAX_SKILL_LENGTH} 个字符。请把细节移到其他文件中。`,
};

function parseSkill(fallbackName: string, path: string | null, text: string): StoredSkill {
  const front = readFrontMatter(SKILL_FILE, text);
  const { name = fallbackName, description = '' } = front.ok ? front.value : {};
  const problem = front.ok ? null : front.error;
  return { name, description: description.replaceAll(/\s+/g, ' '), path, text, problem };
}

export function readSkill(path: string): StoredSkill {
  const file = join(path, SKILL_FILE);
  const text = statSync(file).size > MAX_BYTES ? null : readText(file);
  const skill = parseSkill(basename(path), path, text ?? '');
  return text === null || text.length > MAX_SKILL_LENGTH ? { ...skill, problem: TOO_LONG } : skill;
}

let bundled: StoredSkill[] | undefined;

export const skillsDir = (profiles: Profiles, profile: string): string =>
  join(profiles.dir(profile), 'skills');

/** Links are followed here, so that a person can keep a skill somewhere else. */
const isSkillsFolder = (path: string): boolean =>
  !isClutter(basename(path)) && existsSync(path) && statSync(path).isDirectory();

function ownSkills(root: string): StoredSkill[] {
  const folders = (existsSync(root) ? readdirSync(root).sort() : []).map((name) => join(root, name));
  return folders
    .filter(isSkillsFolder)
    .flatMap((folder) => skillFolders(folder, isSkillsFolder, MAX_SKILL_DEPTH - 1))
    .map(readSkill);
}

/** By name. Where two have one name, the first in folder order is the skill, and the other says so. */
export function listSkills(profiles: Profiles, profile: string): LoadedSkill[] {
  const own = ownSkills(skillsDir(profiles, profile)).map((skill, _, all) => {
    const first = all.find(({ name }) => name === skill.name) ?? skill;
    const problem = {
      en: `The skill in ${first.path} has the same name. Rename the one in ${skill.path}.`,
      zh: `${first.path} 中的技能与它同名。请重命名 ${skill.path} 中的这一个。`,
    };
    return first === skill ? skill : { ...skill, problem };
  });
  const { disabled } = profiles.settings(profile).skills;
  bundled ??= Object.entries(BUNDLED_SKILLS).map(([name, text]) => parseSkill(name, null, text));
  return [...own, ...bundled.filter(({ name }) => !own.some((skill) => skill.name === name))]
    .map((skill) => ({ ...skill, enabled: !disabled.includes(skill.name) }))
    .sort((a, b) => (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1));
}

export const usableSkills = (profiles: Profiles, profile: string): LoadedSkill[] =>
  listSkills(profiles, profile).filter(({ enabled, problem }) => enabled && !problem);

export function skillNamed(skills: LoadedSkill[], name: string): LoadedSkill {
  const skill = skills.find((each) => each.name === name);
  if (skill) return skill;
  const guess = nearest(
    name,
    skills.map((each) => each.name),
  );
  const shown = quoted(name);
  throw new Refusal(
    `There is no skill named ${shown}. ${guess ? `Did you mean "${guess}"?` : 'List the skills to see their names.'}`,
    `没有名为 ${shown} 的技能。${guess ? `是不是“${guess}”？` : ''}`,
  );
}

export const findSkill = (profiles: Profiles, profile: string, name: string): LoadedSkill =>
  skillNamed(listSkills(profiles, profile), name);
