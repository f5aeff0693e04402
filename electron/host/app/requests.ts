// The one path of every API call, from a client, the gateway or a tool: validate it, then run its handler.

import { sealCommand } from '#host/agents/masking/commands.ts';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { Handlers } from '#host/base/handlers.ts';
import { once } from '#host/base/storage/idempotency.ts';
import { badInput } from '#host/base/utils/invalid.ts';
import { mapStrings } from '#host/base/utils/plain-data.ts';
import { memoryHandlers } from '#host/capabilities/memory/handlers.ts';
import { skillHandlers } from '#host/capabilities/skills/handlers.ts';
import { webHandlers } from '#host/capabilities/web/handlers.ts';
import { gatewayHandlers } from '#host/edges/gateway/handlers.ts';
import { importExportHandlers } from '#host/edges/import-export/handlers.ts';
import { maintenanceHandlers } from '#host/edges/maintenance/doctor.ts';
import { sweepSecrets } from '#host/edges/maintenance/sweep.ts';
import { mcpHandlers } from '#host/edges/mcp/handlers.ts';
import { networkHandlers } from '#host/edges/network/handlers.ts';
import { backendHandlers } from '#host/edges/profiles/backends.ts';
import { profileHandlers } from '#host/edges/profiles/handlers.ts';
import { runtimeHandlers } from '#host/edges/runtimes/handlers.ts';
import { setupHandlers } from '#host/edges/setup/handlers.ts';
import { terminalHandlers } from '#host/edges/terminals/terminals.ts';
import { approvalHandlers } from '#host/runs/approvals/allow-rules.ts';
import { usageHandlers } from '#host/runs/budgets/handlers.ts';
import { processHandlers } from '#host/runs/processes/processes.ts';
import { toolsetHandlers } from '#host/runs/tools/catalog.ts';
import { chatChangesHandlers } from '#host/work/chat/changes.ts';
import { chatHandlers } from '#host/work/chat/handlers.ts';
import { goalHandlers } from '#host/work/goals/handlers.ts';
import { inboxHandlers } from '#host/work/inbox/handlers.ts';
import { mergeHandlers, readGitFor } from '#host/work/merges/handlers.ts';
import { projectHandlers } from '#host/work/projects/handlers.ts';
import { reviewHandlers } from '#host/work/review/handlers.ts';
import { scheduleHandlers } from '#host/work/schedules/handlers.ts';
import { sessionHandlers } from '#host/work/sessions/handlers.ts';
import { subagentHandlers } from '#host/work/subagents/handlers.ts';
import { boardHandlers } from '#host/work/tasks/handlers.ts';
import { historyHandlers } from '#host/work/tasks/history.ts';
import { questionHandlers } from '#host/work/tasks/questions.ts';
import { workspaceHandlers } from '#host/work/tasks/workspace-handlers.ts';
import { version } from '#package' with { type: 'json' };
import { type Api, api, type MethodName } from '#shared/api/index.ts';
import type { Host } from './host.ts';

const BOARD_METHOD = /^(board|task|inbox|goal|schedule|project)\./;

/** Not paths or ids, which would stop working. */
const PROSE = ['name', 'title', 'body', 'text', 'summary', 'note', 'reason', 'answer', 'prompt'];
/** Whatever runs one of these has to put its keys back, with `unsealCommand`. */
const COMMANDS = ['checks', 'unsandboxedChecks', 'setup', 'dev', 'condition'];

/** A request's parameters, with no secret in the words and commands that it would put on the board. */
function maskBoardText(profiles: Profiles, method: string, params: object): object {
  if (!BOARD_METHOD.test(method)) return params;
  const entries = Object.entries(params);
  // A project is asked for by its name.
  const isProse = (name: string): boolean => PROSE.includes(name) && !method.startsWith('project.');
  const prose = Object.fromEntries(entries.filter(([name]) => isProse(name)));
  const commands = Object.fromEntries(entries.filter(([name]) => COMMANDS.includes(name)));
  return {
    ...params,
    ...(Object.keys(prose).length > 0 && maskSecrets(profiles, prose)),
    ...mapStrings(commands, (command) => sealCommand(profiles, command)),
  };
}

const handlers: Handlers<Api, Host> = {
  'home.status': (host) => ({
    home: host.home,
    version,
    host: { role: host.role, pid: process.pid },
    dispatching: host.dispatch.active,
    activeProfile: host.profiles.active(),
  }),
  ...toolsetHandlers,
  ...webHandlers,
  ...networkHandlers,
  ...mcpHandlers,
  ...maintenanceHandlers,
  ...profileHandlers,
  ...memoryHandlers,
  ...skillHandlers,
  ...setupHandlers,
  ...runtimeHandlers,
  ...importExportHandlers,
  ...backendHandlers,
  ...sessionHandlers,
  ...chatHandlers,
  ...chatChangesHandlers,
  ...subagentHandlers,
  ...boardHandlers,
  ...historyHandlers,
  ...questionHandlers,
  ...goalHandlers,
  ...projectHandlers,
  ...workspaceHandlers,
  ...mergeHandlers,
  ...reviewHandlers,
  ...scheduleHandlers,
  ...gatewayHandlers,
  ...inboxHandlers,
  ...approvalHandlers,
  ...usageHandlers,
  ...terminalHandlers,
  ...processHandlers,
  // A command's host leaves as soon as it has answered.
  async 'secret.set'(host, params, request) {
    await profileHandlers['secret.set'](host, params, request);
    await sweepSecrets(host);
  },
};

export interface Request {
  id: string;
  method: string;
  params: unknown;
}

type AnyHandler = (host: Host, params: unknown, request: string) => unknown;

export function handleRequest(host: Host, { id, method, params }: Request): unknown {
  if (!Object.hasOwn(api, method)) throw new Error(`There is no API method "${method}".`);
  const name = method as MethodName;
  const parsed = api[name].params.safeParse(params);
  if (!parsed.success) throw badInput(api[name].params, params, parsed.error.issues[0]);
  const handle = (): unknown =>
    (handlers[name] as AnyHandler)(host, maskBoardText(host.profiles, name, parsed.data), id);
  const mask = (result: unknown): unknown => result && maskSecrets(host.profiles, result);
  if (api[name].effect === 'write') return once(host.db, id, handle, { mask });
  return readGitFor(host, name, parsed.data)?.then(handle) ?? handle();
}
