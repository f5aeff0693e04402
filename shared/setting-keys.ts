// Dotted keys, such as `terminal.timeout`, and what the settings' schema says about them.
import { z } from 'zod';
import { Refusal } from './refusal.ts';
import { settings } from './settings.ts';
import { quoted } from './text.ts';

/** Sections that are read from the home's config.yaml only. */
export const HOME_SECTIONS = ['kanban', 'gateway', 'network'];

export const isHomeKey = (key: string): boolean => HOME_SECTIONS.includes(key.split('.')[0] ?? '');

export function pathOf(key: string): string[] {
  const path = key.split('.');
  if (path.length <= 8 && path.every((part) => /^[^\s=]{1,100}$/.test(part) && part !== '__proto__'))
    return path;
  const shown = quoted(key);
  throw new Refusal(
    `${shown} is not a setting's key. A key is names joined by dots, such as model.default.`,
    `${shown} 不是有效的设置项。设置项由点号连接的名称组成，例如 model.default。`,
  );
}

function unwrapped(schema: z.core.$ZodType | undefined): z.core.$ZodType | undefined {
  const wraps =
    schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault;
  return wraps ? unwrapped(schema.unwrap()) : schema;
}

/** The schema of the value at `path`, when the key is a known one. */
export function schemaAt(path: string[]): z.core.$ZodType | undefined {
  let schema: z.core.$ZodType | undefined = settings;
  for (const part of path) {
    if (schema instanceof z.ZodObject) schema = unwrapped(schema.shape[part]);
    else if (schema instanceof z.ZodArray) schema = unwrapped(schema.element);
    else if (schema instanceof z.ZodRecord) schema = unwrapped(schema.valueType);
    else return undefined;
  }
  return schema;
}
