// The secrets that an archive's agents need, and that it does not bring.
import { impliedKeyName } from '#host/agents/profiles/endpoints.ts';
import type { Secrets } from '#host/agents/secrets/env-file.ts';
import { placeholdersIn } from '#host/agents/secrets/placeholders.ts';
import { CHANNEL_SECRET } from '#host/edges/profiles/copy.ts';
import type { MissingKey } from '#shared/api/import-export.ts';
import { providers } from '#shared/providers.ts';
import type { ModelSettings, Settings } from '#shared/settings.ts';

interface Agent {
  name: string;
  settings: Settings;
  secrets: Secrets;
  /** The names of the secrets that the export left behind. */
  withheld: string[];
}

/** Agents share an entry, and so a pasted value, only if their models would send it to the same server. */
export function noteMissingKeys(missing: MissingKey[], { name, settings, secrets, withheld }: Agent): void {
  const models = [settings.model, ...settings.fallback_providers];
  const presetOf = ({ provider }: ModelSettings): (typeof providers)[string] | undefined =>
    providers[provider ?? ''];
  const implied = models.flatMap((model) => (presetOf(model)?.needsKey ? (impliedKeyName(model) ?? []) : []));
  const needed = [...implied, ...placeholdersIn([models, settings.mcp_servers]), ...withheld];
  // A chat channel's token is entered when that channel is set up again.
  for (const key of new Set(needed.filter((it) => !secrets[it] && !CHANNEL_SECRET.test(it)))) {
    const model = models.find((it) => [impliedKeyName(it), ...placeholdersIn(it.api_key)].includes(key));
    const server = (model && URL.parse(model.base_url || (presetOf(model)?.baseUrl ?? ''))?.host) ?? null;
    const entry = missing.find((it) => it.key === key && it.server === server);
    if (entry) entry.agents.push(name);
    else missing.push({ key, server, agents: [name] });
  }
}
