// What a schema has against a value, in each language.
import type { z } from 'zod';
import zhCN from 'zod/v4/locales/zh-CN.js';
import { EXPECTED } from '#shared/expectations.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';

/** zod's Chinese leaves most types' names in English. */
const TYPES: Record<string, string> = {
  string: '文本',
  number: '数字',
  int: '整数',
  boolean: ' true 或 false',
  array: '列表',
  object: '一组键值',
  record: '一组键值',
};

const inChinese: z.core.$ZodErrorMap = (issue) => {
  const type = issue.code === 'invalid_type' && TYPES[issue.expected];
  if (type) return `应为${type}`;
  const said = zhCN().localeError(issue);
  return typeof said === 'string' ? said.replace(/(?<=期望) (string|number|int|array) /, '') : said;
};

/** `issue` is the first that `schema` has with `value`. Only a value that fails is parsed this second time. */
export function complaintAbout(
  schema: z.ZodType,
  value: unknown,
  issue: z.core.$ZodIssue | undefined,
): Phrase {
  const en = issue?.message ?? '';
  const own = Object.values(EXPECTED).find((phrase) => phrase.en === en);
  return own ?? { en, zh: schema.safeParse(value, { error: inChinese }).error?.issues[0]?.message ?? en };
}

/** The fields that people type into, as the app's forms name them. */
const FIELDS_ZH: Record<string, string> = {
  name: '名称',
  displayName: '显示名称',
  description: '描述',
  color: '颜色',
  title: '标题',
  body: '内容',
  text: '内容',
  prompt: '提示词',
  schedule: '时间安排',
  model: '模型',
  amount: '数额',
  priority: '优先级',
  file: '文件',
  folder: '文件夹',
  value: '值',
};

export function badInput(schema: z.ZodType, input: unknown, issue: z.core.$ZodIssue | undefined): Refusal {
  const field = issue?.path.join('.') || 'input';
  const label = FIELDS_ZH[field] ?? `${field} `;
  if (issue?.code === 'too_small' && issue.origin === 'string' && issue.minimum === 1) {
    return new Refusal(`The ${field} cannot be empty.`, `${label}不能为空。`);
  }
  if (issue?.code === 'too_big' && issue.origin === 'string') {
    return new Refusal(
      `The ${field} is too long: the limit is ${issue.maximum} characters.`,
      `${label}太长：最多 ${issue.maximum} 个字符。`,
    );
  }
  const { en, zh } = complaintAbout(schema, input, issue);
  return new Refusal(`The ${field} is not valid. ${en}.`, `${label}无效：${zh}。`);
}
