// What an agent may use. Whatever Troupe cannot match exactly comes out narrower, never wider.
import { OPT_IN_TOOLSETS } from '#shared/tools/index.ts';
import { guardedToolsets } from './guards.ts';
import type { ModelSource } from './model.ts';
import { WHY } from './reasons.ts';
import { isOff, isUnset, namesOf, recordOf, type Row } from './snapshot.ts';

const CODING = [
  'file',
  'terminal',
  'web',
  'browser',
  'skills',
  'todo',
  'memory',
  'session_search',
  'clarify',
  'code_execution',
  'delegation',
];
const USUAL = [...CODING, 'cronjob'];
/** The same in both. No bundle of Hermes' switches the last two on. */
const SHARED = [...USUAL, 'kanban', 'messaging'];

const WITH_USUAL = `cli cron gateway telegram discord slack whatsapp signal matrix mattermost email sms bluebubbles
  dingtalk feishu qqbot wecom wecom-callback weixin yuanbao homeassistant teams google_chat`;

/** Any other name that begins with `hermes-` is a plugin's. */
const BUNDLES = new Map<string, string[]>([
  ...WITH_USUAL.split(/\s+/).map((name): [string, string[]] => [`hermes-${name}`, USUAL]),
  ['all', USUAL],
  ['*', USUAL],
  ['hermes-acp', CODING.filter((it) => it !== 'clarify')],
  ['hermes-api-server', USUAL.filter((it) => it !== 'clarify')],
  ['hermes-webhook', ['web', 'clarify']],
  ['coding', CODING],
  ['debugging', ['file', 'terminal', 'web']],
  ['safe', ['web']],
  ...['web', 'terminal', 'file', 'skills', 'browser', 'cronjob'].map((name): [string, string[]] => [
    `${name}_tools`,
    [name],
  ]),
]);

/** With the person's own bundles opened, at any depth. */
function namesIn(config: Row, list: unknown): string[] {
  const names = new Set(namesOf(list));
  const custom = recordOf(config.custom_toolsets);
  for (const name of names) for (const inner of namesOf(custom[name])) names.add(inner);
  return [...names].filter((name) => !Object.hasOwn(custom, name));
}

function selectionOf(config: Row): Record<'chosen' | 'disabled', string[]> {
  const general = isUnset(config.toolsets) ? 'hermes-cli' : config.toolsets;
  return {
    chosen: namesIn(config, recordOf(config.platform_toolsets).cli ?? general),
    disabled: namesIn(config, recordOf(config.agent).disabled_toolsets),
  };
}

const isServer = (name: string, server: string): boolean => name === server || name === `mcp-${server}`;

/** A list that names any MCP server allows only those. */
export function isServerChosen(config: Row, server: string): boolean {
  const { chosen, disabled } = selectionOf(config);
  const named = Object.keys(recordOf(config.mcp_servers)).filter((it) =>
    chosen.some((name) => isServer(name, it)),
  );
  if (chosen.length === 0 || chosen.includes('no_mcp') || disabled.some((it) => isServer(it, server)))
    return false;
  return named.length === 0 || named.includes(server);
}

/** Undefined for Troupe's usual set. That also reaches other agents, so it is only for one that could do anything here. */
export function toolsetsOf(source: ModelSource, isLocal: boolean): string[] | undefined {
  const { config, leave } = source;
  const { chosen, disabled } = selectionOf(config);
  const servers = Object.keys(recordOf(config.mcp_servers));
  const isKnown = (name: string): boolean =>
    SHARED.includes(name) ||
    BUNDLES.has(name) ||
    name === 'no_mcp' ||
    servers.some((it) => isServer(name, it));
  for (const name of chosen) if (!isKnown(name)) leave(`toolsets: ${name}`, WHY.value);
  for (const [platform, list] of Object.entries(recordOf(config.platform_toolsets))) {
    const hasAll = namesOf(list).some((name) => BUNDLES.get(name) === USUAL);
    if (platform !== 'cli' && !hasAll) leave(`platform_toolsets.${platform}`, WHY.platformTools);
  }

  const { memory_enabled: notes, user_profile_enabled: profile } = recordOf(config.memory);
  const barred = [
    ...guardedToolsets(source),
    ...disabled.flatMap((name) => BUNDLES.get(name) ?? (name === 'search' ? 'web' : name)),
    ...(isOff(notes) || isOff(profile) ? ['memory'] : []),
  ];
  const given = chosen.flatMap(
    (name) => BUNDLES.get(name)?.filter((it) => !OPT_IN_TOOLSETS.includes(it)) ?? name,
  );
  const toolsets = SHARED.filter((name) => given.includes(name) && !barred.includes(name));
  const isUsual = USUAL.every((name) => toolsets.includes(name) !== OPT_IN_TOOLSETS.includes(name));
  return isUsual && isLocal && !SHARED.some((it) => barred.includes(it)) ? undefined : toolsets;
}
