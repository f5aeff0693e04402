import { z } from 'zod';
import { type AddedSkills, MAX_SKILL_LENGTH, type Skill, type SkillDetail } from '../skill.ts';
import { read, write } from './method.ts';

const profile = z.string();
const name = z.string();
const text = z.string().max(MAX_SKILL_LENGTH);

export const skillApi = {
  'skill.list': read({ profile }).returns<Skill[]>(),
  'skill.show': read({ profile, name }).returns<SkillDetail>(),
  /** `text` is all of SKILL.md, which names the skill. */
  'skill.create': write({ profile, text }).returns<Skill>(),
  /** `textWas` is what the edit began from. If the file no longer holds it, nothing is written. */
  'skill.edit': write({ profile, name, text, textWas: z.string().optional() }).returns<Skill>(),
  'skill.enable': write({ profile, name, enabled: z.boolean() }).returns<null>(),
  'skill.delete': write({ profile, name }).returns<{ trash: string }>(),
  /** Adds every skill in a folder (an absolute path) or a git repository. */
  'skill.add': write({
    profile,
    source: z.string().trim().min(1).max(2000),
    replace: z.boolean().default(false),
  }).returns<AddedSkills>(),
};
