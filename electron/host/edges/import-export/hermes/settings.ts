// From Hermes' config.yaml to Troupe's. Most keys have the same name, and are carried if Troupe accepts their value.
import { z } from 'zod';
import { isRecord } from '#host/base/utils/plain-data.ts';
import { isBackendName } from '#shared/backends.ts';
import { profileRoute } from '#shared/gateway.ts';
import { HOME_SECTIONS, schemaAt } from '#shared/setting-keys.ts';
import { SEARCH_SERVICES } from '#shared/web.ts';
import { TEAM_KEEPS_SETTINGS } from '../arrival.ts';
import type { Leave } from '../left-out.ts';
import { approvalsOf } from './approvals.ts';
import { GUARD_KEYS } from './guards.ts';
import { serversOf } from './mcp.ts';
import { type ModelSource, translateModel, unusedProviders } from './model.ts';
import { WHY } from './reasons.ts';
import { isOff, isUnset, jsonOf, listOf, namesOf, recordOf, type Row, textOf, valueAt } from './snapshot.ts';
import { terminalOf } from './terminal.ts';
import { toolsetsOf } from './toolsets.ts';

export type Setting = [path: string[], value: unknown];

/** Read by other parts of the import, or Hermes' own bookkeeping. */
const READ_APART = new Set([
  'model',
  'providers',
  'custom_providers',
  'fallback_model',
  'fallback_providers',
  'toolsets',
  'platform_toolsets',
  'custom_toolsets',
  'backend',
  'cwd',
  'max_turns',
  'model_overrides',
  'agent.reasoning_effort',
  'agent.reasoning_overrides',
  'agent.system_prompt',
  'agent.coding_instructions',
  'skills.external_dirs',
  'cron.catch_up_missed',
  'memory.memory_enabled',
  'memory.user_profile_enabled',
  'agent.disabled_toolsets',
  'timezone',
  'command_allowlist',
  '_config_version',
  'known_builtin_toolsets',
  'known_plugin_toolsets',
  ...GUARD_KEYS,
]);

/** Hermes' key, and Troupe's for the same. Where both are written, this one counts. */
const RENAMED = new Map([
  ['delegation.child_timeout_seconds', 'delegation.child_timeout'],
  ['kanban.dispatch_stale_timeout_seconds', 'kanban.stall_timeout'],
  ['web.search_backend', 'web.backend'],
  ['security.allow_private_urls', 'web.allow_private'],
  ['display.language', 'gateway.language'],
  ['honcho.base_url', 'memory.honcho.base_url'],
  ...['host', 'port'].flatMap((key): [string, string][] => [
    [`gateway.api_server.${key}`, `gateway.api.${key}`],
    [`platforms.api_server.extra.${key}`, `gateway.api.${key}`],
  ]),
]);

/** Hermes writes these out by itself, so they are no choice of the person's. */
const UNCHOSEN: Row = {
  'kanban.dispatch_stale_timeout_seconds': 14_400,
  'delegation.child_timeout_seconds': 0,
};

/** Keys that both have, where the schema alone would let through a value that means something else here. */
const FITS: Record<string, (value: unknown, config: Row) => boolean> = {
  'memory.provider': (value) => value === 'honcho',
  'web.backend': (value) => Object.hasOwn(SEARCH_SERVICES, textOf(value)),
  'delegation.model': (_, config) => {
    const { provider, base_url: url } = recordOf(config.delegation);
    return isUnset(url) && (isUnset(provider) || provider === recordOf(config.model).provider);
  },
};

/** An empty list here allows nothing, where no list allows all. */
const isAllowList = (key: string): boolean => /^mcp_servers\..+\.tools\.include$/.test(key);

function carried(config: Row, leave: Leave, from: string[], written: unknown): Setting[] {
  const key = from.join('.');
  if (isAllowList(key) && written) return [[from, written]];
  if (isUnset(written) || READ_APART.has(key) || UNCHOSEN[key] === written) return [];
  const isReplaced = [...RENAMED].some(([other, it]) => it === key && !isUnset(valueAt(config, other)));
  if (isReplaced) return [];
  const path = RENAMED.get(key)?.split('.') ?? from;
  const value = written === 'brave-free' ? 'brave' : written;
  const schema = schemaAt(path);
  const isSection = schema instanceof z.ZodObject || schema instanceof z.ZodRecord;
  const holdsKnown = [...READ_APART, ...RENAMED.keys()].some((it) => it.startsWith(`${key}.`));
  if (isRecord(value) && (isSection || holdsKnown)) {
    return Object.entries(value).flatMap(([name, inner]) => carried(config, leave, [...path, name], inner));
  }
  if (schema && z.safeParse(schema, value).success && (FITS[path.join('.')]?.(value, config) ?? true)) {
    return [[path, value]];
  }
  leave(key, schema ? WHY.value : WHY.setting);
  return [];
}

/** What Hermes keeps in its .env, and Troupe in its settings. */
function fromSecrets({ secrets }: ModelSource): Setting[] {
  const named = (...names: string[]): string | undefined =>
    names.filter((it) => secrets[it]).map((it) => `\${${it}}`)[0];
  const all = {
    'web.searxng_url': named('SEARXNG_URL'),
    'web.tavily_url': named('TAVILY_BASE_URL'),
    'browser.executable': secrets.AGENT_BROWSER_EXECUTABLE_PATH,
    'memory.honcho.base_url': secrets.HONCHO_BASE_URL,
    'network.proxy': named(
      'HTTPS_PROXY',
      'https_proxy',
      'ALL_PROXY',
      'all_proxy',
      'HTTP_PROXY',
      'http_proxy',
    ),
    'network.no_proxy': secrets.NO_PROXY ?? secrets.no_proxy,
    'gateway.api.host': secrets.API_SERVER_HOST,
    'gateway.api.port': jsonOf(secrets.API_SERVER_PORT),
    'gateway.api.allowed_origins': namesOf(secrets.API_SERVER_CORS_ORIGINS),
  };
  return Object.entries(all)
    .map(([key, value]): Setting => [key.split('.'), value])
    .filter(([path, value]) => !isUnset(value) && z.safeParse(schemaAt(path) ?? z.never(), value).success);
}

/** A route for one user, or one that is off, would here take everybody's messages. */
function gatewayOf({ config, leave }: ModelSource): Row {
  const gateway = recordOf(config.gateway);
  const routes = listOf(gateway.profile_routes).map(recordOf);
  const kept = routes.filter((route, at) => {
    const fits = isUnset(route.user_id) && !isOff(route.enabled) && profileRoute.safeParse(route).success;
    if (!fits) leave(`gateway.profile_routes: ${textOf(route.name) || at + 1}`, WHY.value);
    return fits;
  });
  return { ...gateway, profile_routes: kept.map(({ enabled: _on, user_id: _user, ...route }) => route) };
}

/** A skill that is off anywhere is off, as an agent here has the same ones everywhere. */
function skillsOf(config: Row): Row {
  const { disabled, platform_disabled: elsewhere, ...rest } = recordOf(config.skills);
  return {
    ...rest,
    disabled: [...new Set([disabled, ...Object.values(recordOf(elsewhere))].flatMap(namesOf))],
  };
}

/** `forTeam` when they are for `default`, whose file also holds the team's settings. */
export function translateSettings(source: ModelSource, forTeam: boolean): Setting[] {
  const { config, leave } = source;
  const terminal = terminalOf(source);
  // It is kept, and refused at use: dropping it would put the agent's commands on this computer.
  if (terminal.backend && !isBackendName(textOf(terminal.backend)))
    leave(textOf(terminal.backend), WHY.backend);

  const fallbacks = [...listOf(config.fallback_providers), ...[config.fallback_model].flat()];
  for (const name of unusedProviders(config, [config.model, ...fallbacks]))
    leave(`providers.${name}`, WHY.setting);
  const translated = {
    model: translateModel(source, 'model', config.model),
    fallback_providers: fallbacks.flatMap((it) => translateModel(source, 'fallback_providers', it) ?? []),
  };
  const toolsets = toolsetsOf(source, (terminal.backend ?? 'local') === 'local');
  const sections = {
    ...config,
    terminal,
    agent: { max_turns: config.max_turns, ...recordOf(config.agent) },
    approvals: approvalsOf(config, leave),
    mcp_servers: serversOf(config, leave),
    gateway: gatewayOf(source),
    skills: skillsOf(config),
  };
  const all = [
    ...Object.entries(translated).flatMap(([name, value]): Setting[] =>
      isUnset(value) ? [] : [[[name], value]],
    ),
    ...(toolsets ? [[['toolsets'], toolsets] satisfies Setting] : []),
    ...Object.entries(sections).flatMap(([name, value]) => carried(config, leave, [name], value)),
    ...fromSecrets(source),
  ];
  const stays = new Set(forTeam ? [] : HOME_SECTIONS.filter((name) => all.some(([[it]]) => it === name)));
  for (const name of stays) leave(name, TEAM_KEEPS_SETTINGS);
  return all.filter(([[name = '']]) => !stays.has(name));
}
