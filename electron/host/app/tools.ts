// Every source of tools, with the implementation of each tool that runs in the host.
import { clarifyTools } from '#host/capabilities/clarify/tool.ts';
import { mcpTools } from '#host/capabilities/mcp/tools.ts';
import { memoryTools } from '#host/capabilities/memory/tool.ts';
import { historyTools } from '#host/capabilities/session-search/tool.ts';
import { skillTools } from '#host/capabilities/skills/tools.ts';
import { needsTargets, sshModeTools } from '#host/capabilities/ssh-mode/tool.ts';
import { delegationTools } from '#host/capabilities/subagents/tool.ts';
import { todoTools } from '#host/capabilities/todo/todos.ts';
import { browserSetup } from '#host/capabilities/web/browser.ts';
import { searchSetup } from '#host/capabilities/web/search.ts';
import { messagingTools, needsChat } from '#host/edges/gateway/chats/send-message.ts';
import type { HostTools, ToolSource } from '#host/runs/tool.ts';
import { builtInTools } from '#host/runs/tools/built-in.ts';
import { kanbanTools } from '#host/work/goals/tools.ts';
import { cronjobTools } from '#host/work/schedules/cronjob.ts';
import { cardTools } from '#host/work/tasks/tools.ts';
import type { Answer, Phrase } from '#shared/refusal.ts';
import { hostToolDeclarations } from '#shared/tools/index.ts';
import type { Host } from './host.ts';

const hostTools: HostTools<typeof hostToolDeclarations, Host> = {
  ...memoryTools,
  ...skillTools,
  ...todoTools,
  ...clarifyTools,
  ...sshModeTools,
  ...delegationTools,
  ...cronjobTools,
  ...messagingTools,
  ...historyTools,
  ...cardTools,
  ...kanbanTools,
};

const lackOf = (setup: Answer<unknown>): Phrase | undefined => (setup.ok ? undefined : setup.error);

export const toolSources: ToolSource<Host>[] = [
  builtInTools(hostTools, {
    web_search: ({ profiles }, profile) => lackOf(searchSetup(profiles, profile)),
    browser: ({ profiles }, profile) => lackOf(browserSetup(profiles, profile)),
    ssh_mode: needsTargets,
    messaging: needsChat,
  }),
  mcpTools,
];
