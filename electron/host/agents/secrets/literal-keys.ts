// Keys written straight into config.yaml, in place of a `${NAME}`. They are secrets all the same.
import { type Document, isScalar, visit } from 'yaml';
import { isRecord } from '#host/base/utils/plain-data.ts';
import { MASK, NO_KEY } from '#shared/settings.ts';
import { placeholdersIn } from './placeholders.ts';

// `ssh_key` is the path of a key.
const SECRET_NAME = /^(?!ssh_key$).*(key|token|secret|password|passphrase|authorization|cookie)$/i;

export const namesAKey = (name: string): boolean => SECRET_NAME.test(name);

const isLiteralKey = (name: string, value: unknown): boolean =>
  namesAKey(name) &&
  (typeof value === 'string' || typeof value === 'number') &&
  value !== '' &&
  value !== NO_KEY &&
  placeholdersIn(value).length === 0;

export function maskLiteralKeys<T>(value: T): T {
  if (Array.isArray(value)) return value.map(maskLiteralKeys) as T;
  if (!isRecord(value)) return value;
  const masked = Object.entries(value).map(([name, item]) => [
    name,
    isLiteralKey(name, item) ? MASK : maskLiteralKeys(item),
  ]);
  return Object.fromEntries(masked);
}

/** The name and value of each literal key, at any depth. */
export function literalKeysIn(value: unknown): [name: string, value: string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, item]): [string, string][] =>
    isLiteralKey(name, item) ? [[name, String(item)]] : literalKeysIn(item),
  );
}

/** Removes the literal keys whose names `drop` picks, and returns those names. */
export function dropLiteralKeys(document: Document, drop: (name: string) => boolean): string[] {
  const dropped: string[] = [];
  visit(document, {
    Pair(_, { key, value }) {
      const name = String(key);
      if (!isScalar(value) || !isLiteralKey(name, value.value) || !drop(name)) return undefined;
      dropped.push(name);
      // An anchored value stays, empty, for the aliases that point to it.
      if (!value.anchor) return visit.REMOVE;
      value.value = '';
      return undefined;
    },
  });
  return dropped;
}
