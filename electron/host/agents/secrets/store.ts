// A profile's secrets, wherever their values are kept.
import type { Settings } from '#shared/settings.ts';
import { editEnv, readEnv, type Secrets } from './env-file.ts';
import { dropFromKeychain, isReference, putInKeychain, valueOf } from './keychain.ts';

export type SecretStore = Settings['secret_store'];

export const readSecrets = (file: string): Secrets =>
  Object.fromEntries(Object.entries(readEnv(file)).map(([name, stored]) => [name, valueOf(name, stored)]));

function discard(values: (string | null | undefined)[]): void {
  try {
    for (const value of values) if (value && isReference(value)) dropFromKeychain(value);
  } catch {
    // Nothing points to the entry now. Failing here would stop a person with no keychain from replacing it.
  }
}

/** Sets values, or with null removes them: all or none. An old value goes only once the new one is in place. */
export function writeSecrets(file: string, changes: Record<string, string | null>, store: SecretStore): void {
  const before = readEnv(file);
  const stored = new Map<string, string | null>();
  try {
    for (const [name, value] of Object.entries(changes)) {
      stored.set(name, value && store === 'keychain' ? putInKeychain(name, value) : value);
    }
    editEnv(file, Object.fromEntries(stored));
  } catch (error) {
    if (store === 'keychain') discard([...stored.values()]);
    throw error;
  }
  discard(
    Object.entries(before).flatMap(([name, value]) =>
      stored.has(name) && stored.get(name) !== value ? value : [],
    ),
  );
}
