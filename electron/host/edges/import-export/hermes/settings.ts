// From Hermes' config.yaml to Troupe's. Most keys have the same name, and are carried if Troupe accepts their value.
import { z } from 'zod';
import { isRecord } from '#host/base/utils/plain-data.ts';
import { isBackendName } from '#shared/backends.ts';
import { HOME_SECTIONS, schemaAt } from '#shared/setting-keys.ts';
import { SEARCH_SERVICES } from '#shared/web.ts';
import { TEAM_KEEPS_SETTINGS } from '../arrival.ts';
import type { Leave } from '../left-out.ts';
import { approvalsOf } from './approvals.ts';
import { serversOf } from './mcp.ts';
import { type ModelSource, translateModel, unusedProviders } from './model.ts';
import { WHY } from './reasons.ts';
import { isOff, isUnset, jsonOf, listOf, recordOf, type Row, textOf } from './snapshot.ts';
import { toolsetsOf } from './toolsets.ts';

export type Setting = [path: string[], value: unknown];

/** Read by the functions below or with the schedules, or Hermes' own bookkeeping. */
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
  'agent.reasoning_effort',
  'memory.memory_enabled',
  'memory.user_profile_enabled',
  'agent.disabled_toolsets',
  'timezone',
  'command_allowlist',
  '_config_version',
]);

/** Hermes' key, and Troupe's for the same. */
const RENAMED = new Map([
  ['max_turns', 'agent.max_turns'],
  ['delegation.child_timeout_seconds', 'delegation.child_timeout'],
  ['web.search_backend', 'web.backend'],
  ['security.allow_private_urls', 'web.allow_private'],
]);

/** Keys that both have, where the schema alone would let through a value that means something else here. */
const FITS: Record<string, (value: unknown, config: Row) => boolean> = {
  'memory.provider': (value) => value === 'honcho',
  'web.backend': (value) => Object.hasOwn(SEARCH_SERVICES, textOf(value)),
  'delegation.model': (_, { delegation }) =>
    isUnset(recordOf(delegation).provider) && isUnset(recordOf(delegation).base_url),
};

/** To Hermes these mean wherever it was started. */
const NO_FOLDER = ['.', './', 'auto', 'cwd'];

/** An empty list here allows nothing, where no list allows all. */
const isAllowList = (key: string): boolean => /^mcp_servers\..+\.tools\.include$/.test(key);

function carried(config: Row, leave: Leave, from: string[], written: unknown): Setting[] {
  const key = from.join('.');
  if (isAllowList(key) && written) return [[from, written]];
  if (isUnset(written) || READ_APART.has(key)) return [];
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

/** The key under `terminal` that a variable of Hermes' .env stands for, if any. */
export function terminalKeyOf(variable: string): string | undefined {
  const key = /^TERMINAL_(\w+)$/.exec(variable)?.[1]?.toLowerCase();
  return key === 'env' ? 'backend' : key;
}

function valueOf(key: string, text: string): unknown {
  if (key === 'ssh_user') return text;
  if (/^(true|false)$/i.test(text)) return !isOff(text);
  return /^(\d+$|\[)/.test(text) ? (jsonOf(text) ?? text) : text;
}

function terminalOf({ config, secrets, leave }: ModelSource): Row {
  const variables = Object.entries(secrets).flatMap(([variable, text]) => {
    const key = terminalKeyOf(variable);
    return key ? [[key, valueOf(key, text)]] : [];
  });
  // Older files have two of them at the top.
  const written = Object.entries({ backend: config.backend, cwd: config.cwd }).concat(
    Object.entries(recordOf(config.terminal)),
  );
  const all: Row = Object.fromEntries([...variables, ...written.filter(([, value]) => !isUnset(value))]);
  const { cwd, docker_mount_cwd_to_workspace: isMounted, ...terminal } = all;
  if (isOff(terminal.docker_network)) terminal.docker_network = false;
  if (isUnset(cwd) || NO_FOLDER.includes(textOf(cwd))) return terminal;
  if (isMounted === true || !['docker', 'singularity'].includes(textOf(terminal.backend)))
    return { ...terminal, cwd };
  leave('terminal.cwd', WHY.containerFolder);
  return terminal;
}

/** What Hermes keeps in its .env, and Troupe in its settings. */
function fromSecrets({ secrets }: ModelSource, forTeam: boolean): Setting[] {
  const proxy = ['HTTPS_PROXY', 'https_proxy', 'ALL_PROXY', 'all_proxy', 'HTTP_PROXY', 'http_proxy'].find(
    (it) => secrets[it],
  );
  const all: Setting[] = [
    [['web', 'searxng_url'], secrets.SEARXNG_URL && '${SEARXNG_URL}'],
    [['network', 'proxy'], forTeam && proxy && `\${${proxy}}`],
    [['network', 'no_proxy'], forTeam && (secrets.NO_PROXY ?? secrets.no_proxy)],
  ];
  return all.filter(([, value]) => value);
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
  const toolsets = toolsetsOf(config, leave, (terminal.backend ?? 'local') === 'local');
  const approvals = approvalsOf(config, leave);
  const sections = Object.entries({
    ...config,
    terminal,
    approvals,
    mcp_servers: serversOf(config, leave),
  }).filter(([name, value]) => {
    const stays = !forTeam && HOME_SECTIONS.includes(name) && !isUnset(value);
    if (stays) leave(name, TEAM_KEEPS_SETTINGS);
    return !stays;
  });
  return [
    ...Object.entries(translated).flatMap(([name, value]): Setting[] =>
      isUnset(value) ? [] : [[[name], value]],
    ),
    ...(toolsets ? [[['toolsets'], toolsets] satisfies Setting] : []),
    ...sections.flatMap(([name, value]) => carried(config, leave, [name], value)),
    ...fromSecrets(source, forTeam),
  ];
}
