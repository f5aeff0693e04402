// From a job that a model asked for to a stored subagent: its request, its prompt and its tools.
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import { CALL_TOOL } from '#host/capabilities/mcp/search.ts';
import { rootOf, type Run } from '#host/runs/run.ts';
import { requireRuntime } from '#host/runs/runtime.ts';
import type { CallContext } from '#host/runs/tool.ts';
import { offeredTool } from '#host/runs/tools/catalog.ts';
import { appendUser } from '#host/state/sessions/messages.ts';
import {
  createSession,
  readSession,
  readValue,
  storeValue,
  updateSession,
} from '#host/state/sessions/sessions.ts';
import { childrenOf, insertChild } from '#host/state/sessions/subagents.ts';
import { workingFolder } from '#host/workspaces/targets/target.ts';
import type { ToolSpec } from '#shared/channel.ts';
import { MCP_PREFIX } from '#shared/mcp.ts';
import { Refusal } from '#shared/refusal.ts';
import type { LaunchRequest } from '#shared/subagents.ts';
import { clipped, paragraphs, squeezed } from '#shared/text.ts';
import type { Job } from '#shared/tools/delegation.ts';
import { toolDeclarations } from '#shared/tools/index.ts';

const TITLE_LENGTH = 200;

const GUIDANCE = `You are a subagent: another agent has given you one goal. Work on it alone; nobody can answer a question.
Others may be working in the same folder, so touch only what your goal needs.
Your last message is all that the other agent will see. Make it a short, exact report: what you found or did, \
what you checked, and what is left. If data was asked for, end with it in one \`\`\`json block.`;

const depthOf = ({ owner }: Run): number => (owner.parent ? depthOf(owner.parent) + 1 : 0);

function isPassedOn({ name }: ToolSpec, request: LaunchRequest): boolean {
  const toolset = toolDeclarations.get(name)?.toolset ?? 'mcp';
  if (request.blockedTools.includes(name)) return false;
  // It would reach the blocked ones too.
  if (name === CALL_TOOL && request.blockedTools.some((it) => it.startsWith(MCP_PREFIX))) return false;

  if (toolset === 'delegation') return request.role === 'orchestrator';
  return request.toolsets?.includes(toolset) ?? true;
}

function requestOf(host: CapabilitiesContext, parent: Run, job: Job, correlationId: string): LaunchRequest {
  const { delegation } = host.profiles.settings(parent.conversation.profile);
  const mayDelegate = delegation.orchestrator_enabled && depthOf(parent) + 1 < delegation.max_spawn_depth;
  return Object.freeze({
    goal: job.goal,
    context: job.context ?? '',
    role: job.role === 'orchestrator' && mayDelegate ? 'orchestrator' : 'leaf',
    toolsets: job.toolsets?.length ? job.toolsets : null,
    blockedTools: job.blocked_tools ?? [],
    timeout: job.timeout ?? delegation.child_timeout,
    correlationId,
  });
}

/** A subagent whose every toolset is misspelt could only make its answer up. */
function requireSomeToolset(tools: ToolSpec[], { toolsets }: LaunchRequest): void {
  const own = new Set(tools.map(({ name }) => toolDeclarations.get(name)?.toolset ?? 'mcp'));
  if (!toolsets || toolsets.some((name) => own.has(name))) return;
  throw new Refusal(
    `A subagent can have none of the toolsets ${toolsets.join(', ')}. You can pass on: ${[...own].join(', ')}.`,
    `子智能体无法使用这些工具集：${toolsets.join('、')}。可用的有：${[...own].join('、')}。`,
  );
}

function store({ host, run, key }: CallContext, request: LaunchRequest): string {
  const parent = run.conversation;
  const asChild = { ...run.owner, parent: run, claim: null };
  const tools = (readValue(parent, 'prefix')?.tools ?? []).filter(({ name }) =>
    offeredTool(host, asChild, name),
  );
  requireSomeToolset(tools, request);
  const chosen = host.profiles.settings(parent.profile).delegation.model ?? readSession(parent).model;
  const [{ provider = '', model = '' } = {}] = requireRuntime(host, parent.profile, chosen).models;
  const cwd = readValue(parent, 'shell')?.cwd ?? workingFolder(run.owner.target);

  const child = createSession(parent, {
    title: clipped(squeezed(request.goal), TITLE_LENGTH),
    source: 'subagent',
    task: rootOf(run).owner.claim?.task ?? null,
  });
  updateSession(child, { state: 'waiting', model: chosen });
  // With a prefix of its own from the start, it never gets the persona, the memory or the context files.
  storeValue(child, 'prefix', {
    system: paragraphs(GUIDANCE, `Your working folder is ${cwd}.`),
    tools: tools.filter((tool) => isPassedOn(tool, request)),
  });
  storeValue(child, 'shell', { cwd, exports: {} });
  appendUser(child, {
    text: paragraphs(request.goal, request.context && `## Context\n\n${request.context}`),
    origin: 'runtime',
  });
  insertChild(parent, { id: child.session, depth: depthOf(run) + 1, provider, model }, key, request);
  return child.session;
}

/** Stores all of a call's jobs or none, and returns their ids. A known correlation id gives the id that it has. */
export function storeJobs(context: CallContext, jobs: Job[]): string[] {
  const { host, run, key } = context;
  const known = new Map(childrenOf(run.conversation).map(({ id, request }) => [request.correlationId, id]));
  return run.conversation.db.transaction(() => {
    const ids = jobs.map((job, position) => {
      const correlationId = job.correlation_id ?? `${key}:${position}`;
      const id = known.get(correlationId) ?? store(context, requestOf(host, run, job, correlationId));
      known.set(correlationId, id);
      return id;
    });
    return [...new Set(ids)];
  });
}
