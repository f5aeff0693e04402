// A skill in the Agent Skills format: a folder whose SKILL.md has YAML front matter and Markdown instructions.
import type { Phrase } from './refusal.ts';

export const SKILL_FILE = 'SKILL.md';

export const MAX_SKILL_LENGTH = 200_000;

export interface Skill {
  name: string;
  description: string;
  /** Its folder. Null for one that comes with Troupe and has not been edited. */
  path: string | null;
  enabled: boolean;
  /** Why the agent is not offered it, such as a fault in its front matter. */
  problem: Phrase | null;
}

export interface SkillDetail extends Skill {
  /** All of SKILL.md. */
  text: string;
  /** Its other files, relative to its folder. */
  files: string[];
}

export interface AddedSkills {
  added: string[];
  skipped: { name: string; reason: Phrase }[];
}

export interface SkillRequest {
  name: string;
  /** One of its files, in place of SKILL.md. */
  file?: string;
  /** Whether the shell is on another machine, and needs a copy of the folder. */
  remote: boolean;
}

/** A skill as a worker is given it. */
export interface SkillDelivery {
  text: string;
  /** Set when it has other files: where they are on this machine and, for a remote shell, their tar in base64. */
  folder?: { path: string; files: string[]; archive?: string };
}

/** Room for categories, and an end to any loop of links. */
export const MAX_SKILL_DEPTH = 4;
