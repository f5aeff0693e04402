// Hermes' guards that Troupe lacks. The tools that one stood before arrive switched off.
import type { ModelSource } from './model.ts';
import { WHY } from './reasons.ts';
import { isOn, isUnset, listOf, recordOf, type Row, textOf } from './snapshot.ts';

/** Hermes' tools, by their present and earlier names, under Troupe's toolset for the same work. */
const TOOLS = {
  file: 'read_file write_file patch search_files',
  terminal: 'terminal process process_manage',
  web: 'web_search web_extract',
  browser:
    'browser_navigate browser_snapshot browser_click browser_type browser_press browser_back browser_vision',
  skills: 'skills_list skill_view skill_manage',
  todo: 'todo todo_list',
  memory: 'memory',
  session_search: 'session_search',
  clarify: 'clarify',
  code_execution: 'execute_code',
  delegation: 'delegate_task',
  cronjob: 'cronjob cronjob_manage',
  kanban: 'kanban_create kanban_link kanban_list kanban_unblock kanban_comment',
  messaging: 'send_message',
};

/** A hook's matcher is a regular expression for the whole name. None, or one that cannot be read here, is taken for any. */
function matches(matcher: string, tool: string): boolean {
  try {
    return new RegExp(`^(?:${matcher || '.*'})$`).test(tool);
  } catch {
    return true;
  }
}

/** Those of the hooks that can refuse a call. */
const matchersIn = (config: Row): string[] =>
  listOf(recordOf(config.hooks).pre_tool_call).map((hook) => textOf(recordOf(hook).matcher).trim());

/** A server's tools are not known yet, so a matcher that names the server at all counts. */
export function isServerHooked(config: Row, server: string): boolean {
  const name = server.replaceAll(/\W/g, '_');
  return matchersIn(config).some(
    (it) => it.includes(`_${name}_`) || matches(it, `mcp__${name}__tool`) || matches(it, `mcp_${name}_tool`),
  );
}

export const GUARD_KEYS = [
  'hooks.pre_tool_call',
  'memory.write_approval',
  'skills.write_approval',
  'security.website_blocklist',
];

/** A guard of the .env: the only folders that the file tools may write in. */
export const WRITE_ROOT = 'HERMES_WRITE_SAFE_ROOT';

export function guardedToolsets({ config, secrets, leave }: ModelSource): string[] {
  const { enabled, domains, shared_files: files } = recordOf(recordOf(config.security).website_blocklist);
  const hooked = Object.entries(TOOLS).filter(([, tools]) =>
    matchersIn(config).some((matcher) => tools.split(' ').some((tool) => matches(matcher, tool))),
  );
  const guards: [key: string, holds: boolean, toolsets: string[]][] = [
    ['hooks.pre_tool_call', matchersIn(config).length > 0, hooked.map(([toolset]) => toolset)],
    [WRITE_ROOT, Boolean(secrets[WRITE_ROOT]), ['file']],
    ['memory.write_approval', isOn(recordOf(config.memory).write_approval), ['memory']],
    ['skills.write_approval', isOn(recordOf(config.skills).write_approval), ['skills']],
    [
      'security.website_blocklist',
      isOn(enabled) && !(isUnset(domains) && isUnset(files)),
      ['web', 'browser'],
    ],
  ];
  return guards.flatMap(([key, holds, toolsets]) => {
    if (!holds) return [];
    leave(toolsets.length > 0 ? `${key} (${toolsets.join(', ')})` : key, WHY.guard);
    return toolsets;
  });
}
