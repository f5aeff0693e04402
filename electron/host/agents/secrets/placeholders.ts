// `${NAME}` in a setting stands for one of the profile's secrets.
import { mapStrings } from '#host/base/utils/plain-data.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Secrets } from './env-file.ts';

const PLACEHOLDER = /\$\{([A-Za-z_]\w*)\}/g;

/** The names of the secrets that a value mentions, at any depth. */
export const placeholdersIn = (value: unknown): string[] =>
  [...JSON.stringify(value ?? null).matchAll(PLACEHOLDER)].map(([, name = '']) => name);

export function expandPlaceholders<T>(profile: string, secrets: Secrets, value: T): T {
  const secret = (_: string, name: string): string => {
    if (Object.hasOwn(secrets, name)) return secrets[name] ?? '';
    throw new Refusal(
      `The settings of ${profile} use \${${name}}, but it has no such secret. Add it in the agent's settings, or with: troupe -p ${profile} secret set ${name}`,
      `${profile} 的设置用到了 \${${name}}，但它没有这个密钥。请在智能体设置中添加，或运行：troupe -p ${profile} secret set ${name}`,
    );
  };
  return mapStrings(value, (text) => text.replaceAll(PLACEHOLDER, secret));
}
