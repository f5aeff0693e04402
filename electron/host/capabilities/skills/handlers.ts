import type { Handlers } from '#host/base/handlers.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import type { skillApi } from '#shared/api/skills.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Skill } from '#shared/skill.ts';
import { addSkills } from './add.ts';
import { otherFiles } from './deliver.ts';
import { createSkill, deleteSkill, editSkill, enableSkill } from './edit.ts';
import { findSkill, listSkills, type LoadedSkill } from './library.ts';

const summaryOf = ({ text: _text, ...skill }: LoadedSkill): Skill => skill;

export const skillHandlers: Handlers<typeof skillApi, CapabilitiesContext> = {
  'skill.list': ({ profiles }, { profile }) => listSkills(profiles, profile).map(summaryOf),

  'skill.show'({ profiles }, { profile, name }) {
    const skill = findSkill(profiles, profile, name);
    return { ...skill, files: otherFiles(skill) };
  },

  'skill.create': ({ profiles }, { profile, text }) =>
    summaryOf(findSkill(profiles, profile, createSkill({ profiles, profile }, text))),

  'skill.edit'({ profiles }, { profile, name, text, textWas }) {
    const skill = findSkill(profiles, profile, name);
    if (textWas !== undefined && textWas !== skill.text) {
      throw new Refusal(
        `${name} was changed elsewhere in the meantime, so this version was not saved. Look at that one first.`,
        `${name} 已在别处被修改，因此未保存。请先查看那个版本。`,
      );
    }
    return summaryOf(findSkill(profiles, profile, editSkill({ profiles, profile }, skill, text)));
  },

  'skill.enable': ({ profiles }, { profile, name, enabled }) => enableSkill(profiles, profile, name, enabled),

  'skill.delete': ({ profiles }, { profile, name }) => ({
    trash: deleteSkill({ profiles, profile }, findSkill(profiles, profile, name)),
  }),

  'skill.add': ({ profiles }, { profile, source, replace }) => addSkills(profiles, profile, source, replace),
};
