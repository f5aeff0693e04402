// Changing a profile's secrets. No message here repeats a value, or a name that could be a pasted value.
import { join } from 'node:path';
import { readEnv } from '#host/agents/secrets/env-file.ts';
import { requireKeychain } from '#host/agents/secrets/keychain.ts';
import { dropLiteralKeys } from '#host/agents/secrets/literal-keys.ts';
import { type SecretStore, writeSecrets } from '#host/agents/secrets/store.ts';
import { MAX_SECRET_LENGTH } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { requireOwnToken } from './bot-tokens.ts';
import { editConfig, setConfig } from './config.ts';
import { FILES } from './layout.ts';
import type { Profiles } from './profiles.ts';

const fileOf = (profiles: Profiles, name: string): string => join(profiles.dir(name), FILES.secrets);

export const secretNames = (profiles: Profiles, name: string): string[] =>
  Object.keys(readEnv(fileOf(profiles, name))).sort();

/** With null, removes one. */
export function editSecrets(profiles: Profiles, name: string, changes: Record<string, string | null>): void {
  writeSecrets(fileOf(profiles, name), changes, profiles.settings(name).secret_store);
  profiles.changed();
}

export function setSecret(profiles: Profiles, name: string, key: string, value: string): void {
  if (!/^[A-Za-z_]\w{0,127}$/.test(key) || key === '__proto__') {
    throw new Refusal(
      "A secret's name is letters, digits and underscores, and does not start with a digit, as in OPENAI_API_KEY.",
      '密钥名称只能包含字母、数字和下划线，且不能以数字开头，例如 OPENAI_API_KEY。',
    );
  }
  if (value.trim() === '' || value.length > MAX_SECRET_LENGTH || value.includes('\0')) {
    throw new Refusal(
      `The value of ${key} must be text of 1 to ${MAX_SECRET_LENGTH} characters, so nothing was saved.`,
      `${key} 的值必须是 1 到 ${MAX_SECRET_LENGTH} 个字符的文本，因此未保存。`,
    );
  }
  requireOwnToken(profiles, name, key, value);
  editSecrets(profiles, name, { [key]: value });
}

export function unsetSecret(profiles: Profiles, name: string, key: string): void {
  const names = secretNames(profiles, name);
  if (!names.includes(key)) {
    throw new Refusal(
      `${name} has no secret of that name. It has: ${names.join(', ') || 'none'}.`,
      `${name} 没有这个名称的密钥。现有：${names.join('、') || '无'}。`,
    );
  }
  editSecrets(profiles, name, { [key]: null });
}

/** Moves every value, and has later ones saved in the same place. */
export function moveSecrets(profiles: Profiles, name: string, store: SecretStore): void {
  if (store === 'keychain') requireKeychain();
  writeSecrets(fileOf(profiles, name), profiles.secrets(name), store);
  setConfig(profiles, name, { secret_store: store === 'file' ? null : store });
}

/** Leaves the profile as `--no-secrets` would have made it. */
export function clearSecrets(profiles: Profiles, name: string): void {
  editConfig(profiles, name, (document) => dropLiteralKeys(document, () => true));
  editSecrets(profiles, name, Object.fromEntries(secretNames(profiles, name).map((key) => [key, null])));
}
