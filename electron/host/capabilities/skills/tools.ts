// Skills as a model meets them: an index in its system prompt, and the tools that list and change them.
import { join } from 'node:path';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { PromptSection } from '#host/runs/context.ts';
import { asOwnChange } from '#host/runs/lifecycle/snapshot.ts';
import { rootOf } from '#host/runs/run.ts';
import { type HostTools, refusalForModel } from '#host/runs/tool.ts';
import { offeredTool } from '#host/runs/tools/catalog.ts';
import { type Skill, SKILL_FILE } from '#shared/skill.ts';
import { clipped } from '#shared/text.ts';
import type { ArgsOf } from '#shared/tools/declare.ts';
import type { skillTools as declarations } from '#shared/tools/skills.ts';
import { readSkillFile, requireFile } from './deliver.ts';
import { createSkill, deleteSkill, editSkill, writeSkillFile } from './edit.ts';
import { loggedRemoval, type SkillEditor } from './journal.ts';
import { findSkill, type LoadedSkill, usableSkills } from './library.ts';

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

export const skillsSection: PromptSection = (host, owner) =>
  offeredTool(host, owner, 'skill_view') && skillIndex(host.profiles, owner.target.profile);

type Args = ArgsOf<typeof declarations.skill_manage>;

function needed(args: Args, parameter: 'content' | 'file_path' | 'old_string' | 'new_string'): string {
  const value = args[parameter];
  if (value === undefined) throw refusalForModel(`${args.action} needs ${parameter}.`);
  return value;
}

const skillOf = ({ profiles, profile }: SkillEditor, name: string): LoadedSkill =>
  findSkill(profiles, profile, name);

const actions: Record<Args['action'], (editor: SkillEditor, args: Args) => string> = {
  create: (editor, args) => `Created the skill ${createSkill(editor, needed(args, 'content'), args.name)}.`,

  edit(editor, args) {
    const skill = skillOf(editor, args.name);
    return `Saved the skill ${editSkill(editor, skill, needed(args, 'content'))}.`;
  },

  patch(editor, args) {
    const skill = skillOf(editor, args.name);
    const file = args.file_path || SKILL_FILE;
    const parts = readSkillFile(skill, file).split(needed(args, 'old_string'));
    if (parts.length !== 2) {
      throw refusalForModel(
        `old_string must occur once in ${file}, and it occurs ${parts.length - 1} times.`,
      );
    }
    writeSkillFile(editor, skill, file, parts.join(needed(args, 'new_string')));
    return `Patched ${file}.`;
  },

  delete: (editor, { name }) => `Moved the skill to ${deleteSkill(editor, skillOf(editor, name))}.`,

  write_file(editor, args) {
    const file = needed(args, 'file_path');
    writeSkillFile(editor, skillOf(editor, args.name), file, needed(args, 'content'));
    return `Wrote ${file}. skill_view says where to run it from.`;
  },

  remove_file(editor, args) {
    const skill = skillOf(editor, args.name);
    const path = requireFile(skill, needed(args, 'file_path'));
    if (path === join(skill.path ?? '', SKILL_FILE))
      throw refusalForModel(`A skill needs its ${SKILL_FILE}.`);
    return `Moved the file to ${loggedRemoval(editor, skill.name, path)}.`;
  },
};

export const skillTools: HostTools<typeof declarations> = {
  skills_list: ({ host, run }) => ({
    text: skillLines(usableSkills(host.profiles, run.conversation.profile), 300) || 'You have no skills.',
  }),
  skill_manage({ host, run }, args) {
    const editor = {
      profiles: host.profiles,
      profile: run.conversation.profile,
      conversation: rootOf(run).conversation,
    };
    return { text: asOwnChange(host, run.conversation, 'skills', () => actions[args.action](editor, args)) };
  },
};
