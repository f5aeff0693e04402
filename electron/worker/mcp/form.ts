// A server's form, put to the person one field at a time.
import type { ElicitRequest, ElicitResult } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { FORM_ANSWERS } from '#shared/inbox.ts';
import type { Phrase } from '#shared/refusal.ts';
import { clipped, paragraphs, plainDigits } from '#shared/text.ts';

const MAX_CHARACTERS = 2000;
const { yes, no, done, skip, decline } = FORM_ANSWERS;

/** Gives null when there will be no answer. */
export type Ask = (words: Phrase, choices: string[], page?: string) => Promise<string | null>;

type Value = NonNullable<ElicitResult['content']>[string];

interface Options {
  enum?: string[];
  enumNames?: string[];
  oneOf?: { const: string; title: string }[];
  anyOf?: { const: string; title: string }[];
}

interface Field extends Options {
  type: string;
  title?: string;
  description?: string;
  default?: Value;
  items?: Options;
}

const is = (answer: string, { en, zh }: Phrase): boolean =>
  [en.toLowerCase(), zh].includes(answer.toLowerCase());

/** By what the person sees. */
function optionsOf(field: Field): Map<string, string> {
  const { enum: values = [], enumNames, oneOf, anyOf } = field.items ?? field;
  const titled = (oneOf ?? anyOf)?.map((it) => [it.title, it.const] as const);
  return new Map(titled ?? values.map((value, index) => [enumNames?.[index] ?? value, value]));
}

function valueOf(field: Field, answer: string): unknown {
  const options = optionsOf(field);
  const chosen = (text: string): string =>
    [...options].find(([label]) => label.toLowerCase() === text.toLowerCase())?.[1] ?? text;
  if (field.type === 'string') return chosen(answer);
  if (field.type === 'array')
    return (options.has(answer) ? [answer] : answer.split(/\s*[,，、]\s*/)).map(chosen);
  if (field.type !== 'boolean') return answer ? Number(plainDigits(answer)) : answer;
  return is(answer, yes) || (is(answer, no) ? false : (z.stringbool().safeParse(answer).data ?? answer));
}

/** With the server's suggestion first. */
function choicesOf(field: Field): string[] {
  const options = optionsOf(field);
  const label = (value: Value): string => {
    if (typeof value === 'boolean') return (value ? yes : no).en;
    if (Array.isArray(value)) return value.map(label).join(', ');
    return [...options].find(([, it]) => it === value)?.[0] ?? String(value);
  };
  const all = field.type === 'boolean' ? [yes.en, no.en] : options.keys();
  return [...new Set([label(field.default ?? ''), ...all])].filter(Boolean);
}

export async function fillIn(
  server: string,
  request: ElicitRequest['params'],
  ask: Ask,
): Promise<ElicitResult> {
  const wordsOf = (en = '', zh = en): Phrase => {
    const message = clipped(request.message, MAX_CHARACTERS);
    return {
      en: paragraphs(`The MCP server ${server} asks: ${message}`, en),
      zh: paragraphs(`MCP 服务器 ${server} 询问：${message}`, zh),
    };
  };
  const refusal = (answer: string | null): ElicitResult => ({
    action: answer === null ? 'cancel' : 'decline',
  });

  if (request.mode === 'url') {
    const url = URL.parse(request.url);
    if (!url || !/^https?:$/.test(url.protocol)) return { action: 'decline' };
    const words = wordsOf(`Do that at ${url.href}`, `请在此处完成：${url.href}`);
    const answer = await ask(words, [done.en, decline.en], url.href);
    return answer && (is(answer, done) || is(answer, yes)) ? { action: 'accept' } : refusal(answer);
  }

  const { properties, required = [] } = request.requestedSchema;
  const fields: [string, Field][] = Object.entries(properties);
  if (fields.length === 0) {
    const answer = await ask(wordsOf(), [yes.en, no.en]);
    return answer && is(answer, yes) ? { action: 'accept', content: {} } : refusal(answer);
  }

  const content: Record<string, Value> = {};
  for (const [index, [key, field]] of fields.entries()) {
    const schema = z.fromJSONSchema(field as z.core.JSONSchema.JSONSchema);
    const count = fields.length > 1 ? ` (${index + 1}/${fields.length})` : '';
    const about =
      clipped([field.title ?? key, field.description].filter(Boolean).join(': '), MAX_CHARACTERS) + count;
    const maySkip = !required.includes(key);
    const choices = [...choicesOf(field), ...(maySkip ? [skip.en] : []), decline.en];
    let words = wordsOf(about);
    for (;;) {
      const answer = (await ask(words, choices))?.trim() ?? null;
      if (answer === null || is(answer, decline)) return refusal(answer);
      if (maySkip && is(answer, skip)) break;
      const value = valueOf(field, answer);
      const problem = (locale: () => { localeError: z.core.$ZodErrorMap }): string | undefined =>
        schema.safeParse(value, { error: locale().localeError }).error?.issues[0]?.message;
      if (!problem(z.locales.en)) {
        content[key] = value as Value;
        break;
      }
      const why = Number.isNaN(value)
        ? { en: 'Give a number, in digits.', zh: '请输入阿拉伯数字。' }
        : { en: problem(z.locales.en), zh: problem(z.locales.zhCN) };
      words = wordsOf(
        `${about}\n"${answer}" does not fit. ${why.en}`,
        `${about}\n“${answer}”不符合要求。${why.zh}`,
      );
    }
  }
  return { action: 'accept', content };
}
