import { z } from 'zod';
import { parseYaml } from '#host/base/files/yaml-file.ts';
import { type Answer, Refusal, unwrap } from '#shared/refusal.ts';
import { SKILL_FILE } from '#shared/skill.ts';
import { quoted } from '#shared/text.ts';

/** The opening `---` is part of the match, so that the YAML's lines are numbered as in the file. */
const FRONT_MATTER = /^(\s*---[ \t]*\n(?:.*\n)*?)---[ \t]*(?:\n|$)/;

/** `description: Use when: …` is not YAML, but many published skills have it. */
const UNQUOTED_COLON = /^description:[ \t]+(?=[^"'|>\s][^#\n]*: )(.*)$(?!\n[ \t]+\S)/m;

const fields = z.object({
  name: z.coerce.string().trim().min(1).max(64).optional(),
  description: z.string().trim().min(1),
});

export type FrontMatter = z.output<typeof fields>;

export function readFrontMatter(file: string, text: string): Answer<FrontMatter> {
  const yaml = FRONT_MATTER.exec(text)?.[1];
  if (yaml === undefined) {
    const error = {
      en: `${file} must open with front matter: a name and a description between two lines of ---.`,
      zh: `${file} 必须以前置信息开头：在两行 --- 之间写明 name 和 description。`,
    };
    return { ok: false, error };
  }
  const quoted = yaml.replace(UNQUOTED_COLON, (_, value: string) => `description: ${JSON.stringify(value)}`);
  return parseYaml(file, quoted, fields);
}

/** The format's rule, which also makes a name safe as a folder's. */
export function requireSkillName(name = ''): string {
  if (/^(?=.{1,64}$)[\p{Ll}\p{Lo}\d]+(-[\p{Ll}\p{Lo}\d]+)*$/u.test(name)) return name;
  throw new Refusal(
    `${quoted(name)} is not a skill's name. Use up to 64 lower-case letters, digits and single hyphens, as in weekly-report.`,
    `${quoted(name)} 不是有效的技能名称。请使用最多 64 个小写字母、数字和单个连字符，例如 weekly-report。`,
  );
}

export const requireFrontMatter = (text: string): FrontMatter => unwrap(readFrontMatter(SKILL_FILE, text));
