import type { Skill } from '#shared/skill.ts';
import { clipped } from '#shared/text.ts';
import type { Profiles } from '../profiles/profiles.ts';
import { usableSkills } from './library.ts';

const INDEX_CHARACTERS = 6000;

const INTRO = '## Your skills\nWhen one fits the job, read it with skill_view first.';

export const skillLines = (skills: Skill[], width: number): string =>
  skills.map(({ name, description }) => `- ${name}: ${clipped(description, width)}`).join('\n');

/** The index is paid for on every call, so a large library is described more briefly. */
export function skillIndex(profiles: Profiles, profile: string): string {
  const skills = usableSkills(profiles, profile);
  if (skills.length === 0) return '';
  const forms = [
    skillLines(skills, 1024),
    skillLines(skills, 120),
    `${skills.map(({ name }) => name).join(', ')}. skills_list describes them.`,
  ];
  const index = forms.find((form) => form.length <= INDEX_CHARACTERS);
  return `${INTRO}\n${index ?? `You have ${skills.length}; skills_list shows them.`}`;
}
