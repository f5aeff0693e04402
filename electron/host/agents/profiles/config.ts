// Reading and changing config.yaml by dotted key.
import { join } from 'node:path';
import type { Document } from 'yaml';
import { maskLiteralKeys } from '#host/agents/secrets/literal-keys.ts';
import { editYaml, putValue } from '#host/base/files/yaml-file.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import { isHomeKey, pathOf } from '#shared/setting-keys.ts';
import { MASK, settings } from '#shared/settings.ts';
import { FILES } from './layout.ts';
import type { Profiles } from './profiles.ts';
import { slipsIn } from './slips.ts';

const childOf = (value: unknown, name: string): unknown =>
  typeof value === 'object' && value !== null
    ? Object.getOwnPropertyDescriptor(value, name)?.value
    : undefined;

/** Null when the key is not set and has no default. */
export function getConfig(profiles: Profiles, name: string, key?: string): unknown {
  const path = key === undefined ? [] : pathOf(key);
  return path.reduce<unknown>(childOf, maskLiteralKeys(profiles.settings(name))) ?? null;
}

export function editConfig(profiles: Profiles, name: string, edit: (document: Document) => void): void {
  editYaml(join(profiles.dir(name), FILES.config), settings, edit);
  profiles.changed();
}

function checkChange(profiles: Profiles, name: string, key: string, value: unknown): void {
  if (key === 'fallback_agent' && typeof value === 'string') {
    profiles.require(value);
    if (value === name)
      throw new Refusal(
        `${name} cannot take over from itself. Name another agent.`,
        `${name} 不能接替自己，请另选一个智能体。`,
      );
  }
  if (value !== null && name !== DEFAULT_PROFILE && isHomeKey(key)) {
    throw new Refusal(
      `${key} is for the whole team, so it is set on the profile default: use -p default.`,
      `${key} 对整个团队生效，只能在 default 上设置。`,
    );
  }
  if (JSON.stringify(value).includes(`"${MASK}"`)) {
    throw new Refusal(
      `${MASK} only stands for a hidden key, and saving it in ${key} would lose the real one. Give the key itself, or \${NAME}.`,
      `${MASK} 只是隐藏密钥的占位符，把它存入 ${key} 会丢失真正的密钥。请提供密钥本身或 \${NAME}。`,
    );
  }
}

/** A price is one model's. Left in place for the next, a low one would let that spend past every cap. */
function dropOutdatedPrices(document: Document, values: Record<string, unknown>): Phrase[] {
  return Object.entries(values).flatMap(([key, value]) => {
    const block = /^(model|fallback_providers\.\d+)\.default$/.exec(key)?.[1];
    if (!block || Object.keys(values).some((it) => it.startsWith(`${block}.price`))) return [];
    const [old, price] = [document.getIn(pathOf(key)), pathOf(`${block}.price`)];
    if (!old || old === value || !document.hasIn(price)) return [];
    document.deleteIn(price);
    return {
      en: `${block}.price was that of ${String(old)}, so it has been removed.`,
      zh: `${block}.price 是 ${String(old)} 的价格，已将其移除。`,
    };
  });
}

/** Writes all of `values` or none, and returns hints about any that Troupe will not read. */
export function setConfig(profiles: Profiles, name: string, values: Record<string, unknown>): Phrase[] {
  const changes = Object.entries(values);
  let dropped: Phrase[] = [];
  let earlier: string[] = [];
  editConfig(profiles, name, (document) => {
    earlier = slipsIn(profiles.settings(name)).map(({ en }) => en);
    dropped = dropOutdatedPrices(document, values);
    for (const [key, value] of changes) {
      checkChange(profiles, name, key, value);
      putValue(document, pathOf(key), value);
    }
  });
  const isAboutChange = ({ en }: Phrase): boolean =>
    !earlier.includes(en) || changes.some(([key]) => en.startsWith(`${key} `));
  return [...dropped, ...slipsIn(profiles.settings(name)).filter(isAboutChange)];
}
