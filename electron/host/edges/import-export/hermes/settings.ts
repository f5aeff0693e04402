// From Hermes' config.yaml to Troupe's. Most keys have the same name, and are carried if Troupe accepts their value.
import { z } from 'zod';
import { isRecord } from '#host/base/utils/plain-data.ts';
import { isBackendName } from '#shared/backends.ts';
import { HOME_SECTIONS, schemaAt } from '#shared/setting-keys.ts';
import { toolDeclarations } from '#shared/tools/index.ts';
import { SEARCH_SERVICES } from '#shared/web.ts';
import { TEAM_KEEPS_SETTINGS } from '../arrival.ts';
import type { Leave } from '../left-out.ts';
import { approvalsOf } from './approvals.ts';
import { type ModelSource, translateModel } from './model.ts';
import { WHY } from './reasons.ts';
import { isUnset, listOf, recordOf, type Row, textOf } from './snapshot.ts';

export type Setting = [path: string[], value: unknown];

/** Read by the functions below or with the schedules, or Hermes' own bookkeeping. */
const READ_APART = new Set([
  'model',
  'fallback_model',
  'fallback_providers',
  'toolsets',
  'platform_toolsets.cli',
  'agent.disabled_toolsets',
  'timezone',
  'command_allowlist',
  '_config_version',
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

function sameNamed(config: Row, leave: Leave, path: string[], value: unknown): Setting[] {
  const key = path.join('.');
  if (isUnset(value) || READ_APART.has(key)) return [];
  if (key === 'terminal.cwd' && NO_FOLDER.includes(textOf(value))) return [];
  const schema = schemaAt(path);
  const isSection = schema instanceof z.ZodObject || schema instanceof z.ZodRecord;
  const holdsRead = READ_APART.values().some((it) => it.startsWith(`${key}.`));
  if (isRecord(value) && (isSection || holdsRead)) {
    return Object.entries(value).flatMap(([name, inner]) => sameNamed(config, leave, [...path, name], inner));
  }
  if (schema && z.safeParse(schema, value).success && (FITS[key]?.(value, config) ?? true)) {
    return [[path, value]];
  }
  leave(key, schema ? WHY.value : WHY.setting);
  return [];
}

/** Undefined where Hermes has its usual set, for which Troupe's stands in. */
function toolsetsOf(config: Row, leave: Leave): string[] | undefined {
  const known = [...new Set(toolDeclarations.values().map(({ toolset }) => toolset))].filter(
    (it) => it !== 'task',
  );
  const chosen = listOf(recordOf(config.platform_toolsets).cli ?? config.toolsets).map(textOf);
  const disabled = listOf(recordOf(config.agent).disabled_toolsets);
  const isBundle = (name: string): boolean => name === 'all' || name.startsWith('hermes-');
  for (const name of chosen)
    if (!isBundle(name) && !known.includes(name)) leave(`toolsets: ${name}`, WHY.value);
  const usual = chosen.length === 0 || chosen.some(isBundle);
  if (usual && disabled.length === 0) return undefined;
  return known.filter(
    (name) => (chosen.includes(name) || (usual && name !== 'browser')) && !disabled.includes(name),
  );
}

/** The key under `terminal` that a variable of Hermes' .env stands for, if any. */
export function terminalKeyOf(variable: string): string | undefined {
  const key = /^TERMINAL_(\w+)$/.exec(variable)?.[1]?.toLowerCase();
  return key === 'env' ? 'backend' : key;
}

function terminalOf({ config, secrets }: ModelSource): Row {
  const variables = Object.entries(secrets).flatMap(([variable, text]) => {
    const key = terminalKeyOf(variable);
    return key
      ? [[key, /^(\d+|true|false)$/.test(text) && key !== 'ssh_user' ? JSON.parse(text) : text]]
      : [];
  });
  const written = Object.entries(recordOf(config.terminal)).filter(([, value]) => !isUnset(value));
  return Object.fromEntries([...variables, ...written]);
}

/** `forTeam` when they are for `default`, whose file also holds the team's settings. */
export function translateSettings(source: ModelSource, forTeam: boolean): Setting[] {
  const { config, leave } = source;
  const terminal = terminalOf(source);
  // It is kept, and refused at use: dropping it would put the agent's commands on this computer.
  if (terminal.backend && !isBackendName(textOf(terminal.backend)))
    leave(textOf(terminal.backend), WHY.backend);

  const fallbacks = [...listOf(config.fallback_providers), ...[config.fallback_model].flat()];
  const translated = {
    model: translateModel(source, 'model', config.model),
    fallback_providers: fallbacks.flatMap((it) => translateModel(source, 'fallback_providers', it) ?? []),
  };
  const toolsets = toolsetsOf(config, leave);
  const approvals = approvalsOf(config, leave);
  const sections = Object.entries({ ...config, terminal, approvals }).filter(([name, value]) => {
    const stays = !forTeam && HOME_SECTIONS.includes(name) && !isUnset(value);
    if (stays) leave(name, TEAM_KEEPS_SETTINGS);
    return !stays;
  });
  return [
    ...Object.entries(translated).flatMap(([name, value]): Setting[] =>
      isUnset(value) ? [] : [[[name], value]],
    ),
    ...(toolsets ? [[['toolsets'], toolsets] satisfies Setting] : []),
    ...sections.flatMap(([name, value]) => sameNamed(config, leave, [name], value)),
  ];
}
