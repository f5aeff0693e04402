// A setting's value as it is typed on a command line, where everything is text, and as it is printed.
import { parseDocument, stringify } from 'yaml';
import { z } from 'zod';
import { pathOf, schemaAt } from '#shared/setting-keys.ts';

/** The key's own type decides, so that a model named 3.10 stays "3.10". For an unknown key, the text's look does. */
export function parseValue(key: string, text: string): z.core.util.JSONType {
  const schema = schemaAt(pathOf(key));
  if (schema instanceof z.ZodString || schema instanceof z.ZodEnum) return text;

  if (/^\s*[[{]/.test(text)) {
    const document = parseDocument(text, { prettyErrors: false });
    const [error] = document.errors;
    if (error) throw new Error(`The value for ${key} is not a YAML list or mapping: ${error.message}.`);
    return document.toJS();
  }
  if (schema instanceof z.ZodArray) return text.split(',').flatMap((item) => item.trim() || []);
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  const isNumber =
    /^-?(\d+\.?\d*|\.\d+)$/.test(text) && (schema !== undefined || String(Number(text)) === text);
  return isNumber ? Number(text) : text;
}

export const valueText = (value: unknown): string =>
  typeof value === 'string' ? value : stringify(value, { lineWidth: 0 }).trimEnd();
