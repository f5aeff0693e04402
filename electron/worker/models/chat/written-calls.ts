// A local model whose server does not know its template writes its tool calls as text, in its family's own notation.
import type { RequestedCall } from '#shared/session.ts';
import { isRecord, jsonOf } from '../json.ts';

/** What such a call begins with, unless it is bare JSON. */
export const CALL_MARKS = ['<tool_call>', '<function=', '[TOOL_CALLS]', '<|python_tag|>'];

/** Marks and fences say nothing about the call itself. */
const WRAPPING = /^```(?:json)?|```$|<\/?tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>|(?<=<\/function>)/;

type Written = [name: unknown, args: unknown];

const pairsIn = (text: string, pair: RegExp): object =>
  Object.fromEntries(text.matchAll(pair).map(([, name = '', value]) => [name.trim(), value]));

function fromJson(value: unknown): Written[] {
  if (Array.isArray(value)) return value.flatMap(fromJson);
  if (!isRecord(value)) return [[null, null]];
  return isRecord(value.function)
    ? fromJson(value.function)
    : [[value.name, value.arguments ?? value.parameters]];
}

function read(text: string): Written[] {
  const [, qwen, parameters = ''] = /^<function=([^>]+)>([^]*)<\/function>$/.exec(text) ?? [];
  if (qwen)
    return [
      [qwen, jsonOf(parameters) ?? pairsIn(parameters, /<parameter=([^>]+)>\n?([^]*?)\n?<\/parameter>/g)],
    ];
  const [, glm, pairs = ''] = /^([\w.-]+)\s*(<arg_key>[^]*<\/arg_value>)?$/.exec(text) ?? [];
  if (glm) return [[glm, pairsIn(pairs, /<arg_key>(.*?)<\/arg_key>\s*<arg_value>([^]*?)<\/arg_value>/g)]];
  const [, mistral, json = ''] = /^([\w.-]+)(?:\[ARGS\])?(\{[^]*)$/.exec(text) ?? [];
  return mistral ? [[mistral, jsonOf(json)]] : fromJson(jsonOf(text));
}

/** None unless the text is nothing but whole calls of offered tools, so that an example in an answer is not run. */
export function writtenCalls(text: string, offered: string[]): RequestedCall[] {
  const parts = text.trim().split(WRAPPING);
  const written = parts.flatMap((part) => (part.trim() ? read(part.trim()) : []));
  const calls = written.flatMap(([name, args]) =>
    typeof name === 'string' && offered.includes(name) && args
      ? { id: '', name, arguments: typeof args === 'string' ? args : JSON.stringify(args) }
      : [],
  );
  return calls.length === written.length ? calls : [];
}
