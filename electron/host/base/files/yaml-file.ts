// YAML files that people edit by hand: read with the line of any fault, and changed without losing a comment.
import type { Document, ErrorCode } from 'yaml';
import { isCollection, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { complaintAbout } from '#host/base/utils/invalid.ts';
import { isRecord } from '#host/base/utils/plain-data.ts';
import { type Answer, type Phrase, phraseOf, Refusal, unwrap } from '#shared/refusal.ts';
import { typedNumber, typedSwitch } from '#shared/typed.ts';
import { fileReader, readText, writeText } from './text-file.ts';

type Path = readonly PropertyKey[];

/** `key:` with nothing after it means "not set". */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  const set = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(set.map(([key, item]) => [key, withoutNulls(item)]));
}

interface Fault {
  offset: number;
  message: Phrase;
}

/** The parser speaks only English. */
const SYNTAX_ZH: Partial<Record<ErrorCode, string>> = {
  BAD_INDENT: '缩进不对，或括号没有闭合',
  TAB_AS_INDENT: '不能用制表符缩进',
  DUPLICATE_KEY: '同一个键出现了两次',
  MISSING_CHAR: '缺少引号、括号或冒号等符号',
};

function offsetOf(document: Document, path: Path): number {
  const node = document.getIn(path, true);
  if (isNode(node) && node.range) return node.range[0];
  return path.length > 0 ? offsetOf(document, path.slice(0, -1)) : 0;
}

/** What the text means where the schema wants a number, a switch or one of some words. */
function meaningOf(text: string, issue: z.core.$ZodIssue): unknown {
  const word = text.trim().toLowerCase();
  if (issue.code === 'invalid_value') return issue.values.find((it) => it === word);
  if (issue.code === 'invalid_union') return typedSwitch(text) ?? word;
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.expected === 'number') return typedNumber(issue.path.join('.'), text);
  return issue.expected === 'boolean' ? typedSwitch(text) : undefined;
}

function parseAsTyped<T>(schema: z.ZodType<T>, value: unknown): z.ZodSafeParseResult<T> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed;
  for (const issue of parsed.error.issues) {
    const holder: object = issue.path.slice(0, -1).reduce((inner, key) => Object(inner)[key], Object(value));
    const key = issue.path.at(-1) ?? '';
    const text: unknown = Object(holder)[key];
    if (typeof text === 'string') Reflect.set(Object(holder), key, meaningOf(text, issue) ?? text);
  }
  return schema.safeParse(value);
}

function check<T>(document: Document, schema: z.ZodType<T>): { value: T } | Fault {
  const [error] = document.errors;
  if (error)
    return {
      offset: error.pos[0],
      message: { en: error.message, zh: SYNTAX_ZH[error.code] ?? '不符合 YAML 语法' },
    };
  try {
    const value = withoutNulls(document.toJS() ?? {});
    const parsed = parseAsTyped(schema, value);
    if (parsed.success) return { value: parsed.data };
    const [issue] = parsed.error.issues;
    const { en, zh } = complaintAbout(schema, value, issue);
    const key = issue?.path.join('.');
    const reason = en.replace('Invalid input: ', '');
    return {
      offset: offsetOf(document, issue?.path ?? []),
      message: key ? { en: `${key}: ${reason}`, zh: `${key}：${zh}` } : { en: reason, zh },
    };
  } catch (unresolved) {
    // An alias without an anchor, or one that expands without bound.
    return { offset: 0, message: { en: phraseOf(unresolved).en, zh: '有别名无法展开' } };
  }
}

// Pretty errors quote the broken line, which may hold a key.
const OPTIONS = { merge: true, prettyErrors: false };

export function parseYaml<T>(file: string, text: string, schema: z.ZodType<T>): Answer<T> {
  const lineCounter = new LineCounter();
  const checked = check(parseDocument(text, { ...OPTIONS, lineCounter }), schema);
  if ('value' in checked) return { ok: true, value: checked.value };
  const { line } = lineCounter.linePos(Math.min(checked.offset, text.trimEnd().length));
  const error = {
    en: `${file}, line ${line}: ${checked.message.en}. Mend that line in a text editor.`,
    zh: `${file} 第 ${line} 行有误：${checked.message.zh}。请用文本编辑器修正该行。`,
  };
  return { ok: false, error };
}

export interface Reading<T> {
  /** The last good value, when there has been one. */
  value: T | undefined;
  problem: Phrase | null;
}

export function yamlReader<T>(schema: z.ZodType<T>): (file: string) => Reading<T> {
  const good = new Map<string, T>();
  const read = fileReader((text, file) => parseYaml(file, text, schema));
  return (file) => {
    try {
      const parsed = read(file);
      if (parsed.ok) good.set(file, parsed.value);
      return { value: good.get(file), problem: parsed.ok ? null : parsed.error };
    } catch (error) {
      const cause = phraseOf(error).en;
      return {
        value: good.get(file),
        problem: { en: `Cannot read ${file}: ${cause}.`, zh: `无法读取 ${file}：${cause}。` },
      };
    }
  };
}

/** Sets one value, or with null removes it. A mapping is set key by key, so that the comments inside it stay. */
export function putValue(document: Document, path: Path, value: unknown): void {
  const present = document.getIn(path, true);
  if (value === null) {
    if (present !== undefined) document.deleteIn(path);
  } else if (isRecord(value) && isMap(present)) {
    for (const key of Object.keys(present.toJSON())) if (!(key in value)) present.delete(key);
    for (const [key, item] of Object.entries(value)) putValue(document, [...path, key], item);
  } else {
    for (let depth = 0; depth < path.length; depth++) {
      const parent = document.getIn(path.slice(0, depth), true);
      if (isMap(parent) && parent.items.length === 0) parent.flow = false;
      if (parent === undefined || parent === null || isCollection(parent)) continue;
      if (!isScalar(parent) || parent.value !== null) {
        const [section, key] = [path.slice(0, depth).join('.'), path.join('.')];
        throw new Refusal(
          `${section} is a single value or an alias, so ${key} cannot be set inside it. Unset it first, or edit the file.`,
          `${section} 是单个值或别名，无法在其中设置 ${key}。请先清除它，或直接编辑文件。`,
        );
      }
      const { comment, commentBefore } = parent;
      const map = Object.assign(document.createNode({}), { commentBefore: commentBefore ?? comment });
      if (depth === 0) document.contents = map;
      else document.setIn(path.slice(0, depth), map);
    }
    const node = document.createNode(withoutNulls(value));
    if (isNode(present))
      Object.assign(node, { comment: present.comment, commentBefore: present.commentBefore });
    document.setIn(path, node);
  }
}

/** Applies `edit` to the file's own tree. Refused, with nothing written, if the file is broken before or after. */
export function editYaml(file: string, schema: z.ZodType, edit: (document: Document) => void): void {
  const text = readText(file);
  unwrap(parseYaml(file, text, schema));
  const document = parseDocument(text, OPTIONS);
  edit(document);
  const checked = check(document, schema);
  if ('message' in checked) {
    throw new Refusal(
      `${checked.message.en}. Nothing was changed.`,
      `设置无效（${checked.message.zh}），未做任何更改。`,
    );
  }
  writeText(
    file,
    document.contents === null ? text : document.toString({ lineWidth: 0, flowCollectionPadding: false }),
  );
}
