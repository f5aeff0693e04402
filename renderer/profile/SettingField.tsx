import type { ReactNode } from 'react';
import { z } from 'zod';
import type { ProfileDetail } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { schemaAt } from '#shared/setting-keys.ts';
import { typedNumber } from '#shared/typed.ts';
import { Field } from '../ui/Field.tsx';
import { SavedField } from '../ui/SavedField.tsx';
import { Switch } from '../ui/Switch.tsx';
import { changeSetting, saveSetting } from './config.ts';

interface SettingFieldProps {
  profile: ProfileDetail;
  /** A dotted key, such as `terminal.timeout`. */
  setting: string;
  label: string;
  hint?: string;
  placeholder?: string;
  /** Turns what was typed into the value, where the schema's type does not say how. */
  read?: (text: string) => string | number;
}

/** Refuses in the words of a form. The host's own name the key, as suits a file. */
function numberOf(setting: string, schema: z.ZodNumber, text: string): number {
  const number = typedNumber(setting, text);
  if (number !== undefined && schema.safeParse(number).success) return number;
  const [en, zh] = schema.safeParse(1.5).success ? ['a number', '数字'] : ['a whole number', '整数'];
  const most = schema.maxValue ?? Infinity;
  if ((number ?? 0) > most) throw new Refusal(`Give ${en} up to ${most}.`, `请填写不超过 ${most} 的${zh}。`);
  if (schema.safeParse(0).success)
    throw new Refusal(`Give ${en}, or leave it empty.`, `请填写${zh}，或留空。`);
  throw new Refusal(`Give ${en} above 0, or leave it empty.`, `请填写大于 0 的${zh}，或留空。`);
}

/** Large numbers are grouped, but not ports. */
const textOf = (value: unknown): string =>
  Number.isInteger(value) && Number(value) >= 100_000
    ? Number(value).toLocaleString('en')
    : [value].flat().join('\n');

/** The control that a setting's schema calls for. It saves by itself, and emptying it unsets the key. */
export function SettingField({
  profile,
  setting,
  label,
  hint,
  placeholder,
  read,
}: SettingFieldProps): ReactNode {
  const path = setting.split('.');
  const schema = schemaAt(path);
  const value = path.reduce<unknown>((section, name) => Object(section)[name], profile.settings);

  if (schema instanceof z.ZodBoolean) {
    return (
      <Field inline label={label} hint={hint}>
        <Switch checked={value === true} onChange={(on) => changeSetting(profile.name, setting, on)} />
      </Field>
    );
  }

  const isList = schema instanceof z.ZodArray;
  const parse = (text: string): string | string[] | number => {
    if (isList) return text.split('\n').flatMap((line) => line.trim() || []);
    return schema instanceof z.ZodNumber ? numberOf(setting, schema, text) : text;
  };
  return (
    <SavedField
      label={label}
      hint={hint}
      placeholder={placeholder}
      multiline={isList}
      value={textOf(value)}
      save={(text) => saveSetting(profile.name, setting, text ? (read ?? parse)(text) : null)}
    />
  );
}
