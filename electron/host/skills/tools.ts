import { join } from 'node:path';
import { SKILL_FILE } from '#shared/skill.ts';
import type { ArgsOf } from '#shared/tools/declare.ts';
import type { skillTools as declarations } from '#shared/tools/skills.ts';
import type { Profiles } from '../profiles/profiles.ts';
import { asOwnChange } from '../runs/snapshot.ts';
import { type HostTools, refusalForModel } from '../tools/host-tool.ts';
import { readSkillFile, requireFile } from './deliver.ts';
import { createSkill, deleteSkill, editSkill, moveToTrash, writeSkillFile } from './edit.ts';
import { findSkill, usableSkills } from './library.ts';
import { skillLines } from './prompt.ts';

type Args = ArgsOf<typeof declarations.skill_manage>;

function needed(args: Args, parameter: 'content' | 'file_path' | 'old_string' | 'new_string'): string {
  const value = args[parameter];
  if (value === undefined) throw refusalForModel(`${args.action} needs ${parameter}.`);
  return value;
}

const actions: Record<Args['action'], (profiles: Profiles, profile: string, args: Args) => string> = {
  create: (profiles, profile, args) =>
    `Created the skill ${createSkill(profiles, profile, needed(args, 'content'), args.name)}.`,

  edit(profiles, profile, args) {
    const skill = findSkill(profiles, profile, args.name);
    return `Saved the skill ${editSkill(profiles, profile, skill, needed(args, 'content'))}.`;
  },

  patch(profiles, profile, args) {
    const skill = findSkill(profiles, profile, args.name);
    const file = args.file_path || SKILL_FILE;
    const parts = readSkillFile(skill, file).split(needed(args, 'old_string'));
    if (parts.length !== 2) {
      throw refusalForModel(
        `old_string must occur once in ${file}, and it occurs ${parts.length - 1} times.`,
      );
    }
    writeSkillFile(profiles, profile, skill, file, parts.join(needed(args, 'new_string')));
    return `Patched ${file}.`;
  },

  delete: (profiles, profile, { name }) =>
    `Moved the skill to ${deleteSkill(profiles, findSkill(profiles, profile, name))}.`,

  write_file(profiles, profile, args) {
    const file = needed(args, 'file_path');
    writeSkillFile(profiles, profile, findSkill(profiles, profile, args.name), file, needed(args, 'content'));
    return `Wrote ${file}. skill_view says where to run it from.`;
  },

  remove_file(profiles, profile, args) {
    const skill = findSkill(profiles, profile, args.name);
    const path = requireFile(skill, needed(args, 'file_path'));
    if (path === join(skill.path ?? '', SKILL_FILE))
      throw refusalForModel(`A skill needs its ${SKILL_FILE}.`);
    return `Moved the file to ${moveToTrash(profiles, path)}.`;
  },
};

export const skillTools: HostTools<typeof declarations> = {
  skills_list: ({ host, run }) => ({
    text: skillLines(usableSkills(host.profiles, run.conversation.profile), 300) || 'You have no skills.',
  }),
  skill_manage: ({ host: { profiles }, run: { conversation } }, args) => ({
    text: asOwnChange(profiles, conversation, 'skills', () =>
      actions[args.action](profiles, conversation.profile, args),
    ),
  }),
};
