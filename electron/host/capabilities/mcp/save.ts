import { editConfig } from '#host/agents/profiles/config.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { setSecret } from '#host/agents/profiles/secrets.ts';
import { literalKeysIn } from '#host/agents/secrets/literal-keys.ts';
import { placeholdersIn } from '#host/agents/secrets/placeholders.ts';
import { putValue } from '#host/base/files/yaml-file.ts';
import type { McpTarget } from '#shared/mcp.ts';
import { Refusal } from '#shared/refusal.ts';
import { MASK } from '#shared/settings.ts';

const TARGET_KEYS = ['command', 'args', 'env', 'url', 'headers'];

export function checkName(name: string, isTaken: boolean): void {
  if (isTaken)
    throw new Refusal(`There is already an MCP server named ${name}.`, `已有名为 ${name} 的 MCP 服务器。`);
  if (!/^[a-z0-9][\w-]{0,31}$/i.test(name)) {
    throw new Refusal(
      "A server's name is up to 32 letters, digits, hyphens and underscores, as in github.",
      '服务器名称最多 32 个字符，只能包含字母、数字、连字符和下划线，例如 github。',
    );
  }
}

/** A mask stands for the value that is stored. */
function unmasked(
  pairs: Record<string, string>,
  stored: Record<string, string> = {},
): Record<string, string> {
  return Object.fromEntries(
    Object.entries(pairs).map(([key, value]) => {
      const real = value === MASK ? stored[key] : value;
      if (real !== undefined) return [key, real];
      throw new Refusal(
        `${MASK} only stands for a hidden value. Give the value of ${key}.`,
        `${MASK} 只是隐藏值的占位符，请提供 ${key} 的值。`,
      );
    }),
  );
}

/** Stores how a server is reached, and keeps its other settings. A key among its values becomes a secret. */
export function saveServer(
  profiles: Profiles,
  profile: string,
  name: string,
  target: McpTarget,
  { replace, sandbox, others = {} }: { replace: boolean; sandbox?: boolean; others?: object },
): void {
  const before = new Map(Object.entries(profiles.settings(profile).mcp_servers)).get(name);
  if (!before || !replace) checkName(name, before !== undefined);

  const field = 'url' in target ? 'headers' : 'env';
  const pairs = unmasked('url' in target ? target.headers : target.env, before?.[field]);
  const taken = placeholdersIn(profiles.settings(profile));
  const secrets = new Map<string, string>();
  for (const [key, value] of literalKeysIn(pairs)) {
    let secret = `MCP_${name}_${key}`.toUpperCase().replaceAll(/\W/g, '_');
    // Another server's name and key can spell the same.
    while (secrets.has(secret) || (taken.includes(secret) && before?.[field][key] !== `\${${secret}}`))
      secret += '_';
    secrets.set(secret, value);
    pairs[key] = `\${${secret}}`;
  }

  const values: Record<string, unknown> = { ...target, [field]: pairs };
  editConfig(profiles, profile, (document) => {
    for (const key of TARGET_KEYS) {
      const isEmpty = Object.keys(values[key] ?? {}).length === 0;
      putValue(document, ['mcp_servers', name, key], isEmpty ? null : values[key]);
    }
    for (const [key, value] of Object.entries(others)) putValue(document, ['mcp_servers', name, key], value);
    if (sandbox !== undefined) putValue(document, ['mcp_servers', name, 'sandbox'], sandbox || null);
  });
  for (const [secret, value] of secrets) setSecret(profiles, profile, secret, value);
}
