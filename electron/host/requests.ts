// The one path of every API call, from whichever client: validate it, then run its handler.
import { version } from '#package' with { type: 'json' };
import { type Api, api, type MethodName } from '#shared/api/index.ts';
import { approvalHandlers } from './approvals/handlers.ts';
import { backendHandlers } from './backends/handlers.ts';
import { boardHandlers } from './board/handlers.ts';
import { chatHandlers } from './chat/handlers.ts';
import { gatewayHandlers } from './gateway/handlers.ts';
import { goalHandlers } from './goals/handlers.ts';
import type { Handlers } from './handlers.ts';
import type { Host } from './host.ts';
import { inboxHandlers } from './inbox/handlers.ts';
import { badInput } from './invalid.ts';
import { mcpHandlers } from './mcp/handlers.ts';
import { memoryHandlers } from './memory/handlers.ts';
import { movingHandlers } from './moving/handlers.ts';
import { processHandlers } from './processes/handlers.ts';
import { profileHandlers } from './profiles/handlers.ts';
import { scheduleHandlers } from './schedules/handlers.ts';
import { maskBoardText } from './secrets/board-text.ts';
import { sessionHandlers } from './sessions/handlers.ts';
import { setupHandlers } from './setup/handlers.ts';
import { skillHandlers } from './skills/handlers.ts';
import { once } from './storage/receipts.ts';
import { subagentHandlers } from './subagents/handlers.ts';
import { terminalHandlers } from './terminals/handlers.ts';
import { toolsetHandlers } from './tools/handlers.ts';
import { upkeepHandlers } from './upkeep/handlers.ts';
import { usageHandlers } from './usage/handlers.ts';
import { webHandlers } from './web/handlers.ts';
import { workspaceHandlers } from './workspaces/handlers.ts';

const handlers: Handlers<Api> = {
  'home.status': (host) => ({
    home: host.home,
    version,
    host: { role: host.role, pid: process.pid },
    dispatching: host.dispatch.active,
    activeProfile: host.profiles.active(),
  }),
  ...toolsetHandlers,
  ...webHandlers,
  ...mcpHandlers,
  ...upkeepHandlers,
  ...profileHandlers,
  ...memoryHandlers,
  ...skillHandlers,
  ...setupHandlers,
  ...movingHandlers,
  ...backendHandlers,
  ...sessionHandlers,
  ...chatHandlers,
  ...subagentHandlers,
  ...boardHandlers,
  ...goalHandlers,
  ...workspaceHandlers,
  ...scheduleHandlers,
  ...gatewayHandlers,
  ...inboxHandlers,
  ...approvalHandlers,
  ...usageHandlers,
  ...terminalHandlers,
  ...processHandlers,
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
  return api[name].effect === 'write' ? once(host.db, id, handle) : handle();
}
