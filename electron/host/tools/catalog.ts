// Which tools a run is offered.
import { z } from 'zod';
import type { Toolset } from '#shared/api/toolsets.ts';
import type { ToolSpec } from '#shared/channel.ts';
import { cardTools } from '#shared/tools/card.ts';
import type { ToolDeclaration } from '#shared/tools/declare.ts';
import { hostToolDeclarations, workerToolDeclarations } from '#shared/tools/index.ts';
import type { Host } from '../host.ts';
import { findMcpTool, mcpToolSpecs } from '../mcp/tools.ts';
import type { RunOwner } from '../runs/run.ts';
import { unmetNeed } from './needs.ts';

const CARD_TOOLSET = 'task';
const WITHHELD_FROM_SUBAGENTS = new Set(['clarify', 'memory', 'send_message', 'execute_code', 'cronjob']);
const OFF_BY_DEFAULT = new Set(['browser']);

export const declarations = new Map<string, ToolDeclaration>(
  Object.entries({ ...workerToolDeclarations, ...hostToolDeclarations }),
);

const isEnabled = (host: Host, profile: string, toolset: string): boolean =>
  host.profiles.settings(profile).toolsets?.includes(toolset) ?? !OFF_BY_DEFAULT.has(toolset);

export function listToolsets(host: Host, profile: string): Toolset[] {
  const groups = Map.groupBy(declarations, ([, { toolset }]) => toolset);
  groups.delete(CARD_TOOLSET);
  return [...groups].map(([name, declared]) => {
    const tools = declared.map(([tool]) => tool);
    const needs = tools.map((tool) => unmetNeed(host, profile, name, tool));
    const enabled = isEnabled(host, profile, name);
    const offered = tools.filter((_, index) => enabled && !needs[index]);
    return { name, tools, enabled, offered, needs: needs.find(Boolean) ?? null };
  });
}

export function isOffered(host: Host, profile: string, owner: RunOwner, name: string): boolean {
  const toolset = declarations.get(name)?.toolset;
  if (toolset === undefined) return findMcpTool(host.profiles, profile, name) !== undefined;
  return isAllowed(host, profile, owner, toolset, name) && !unmetNeed(host, profile, toolset, name);
}

function isAllowed(host: Host, profile: string, owner: RunOwner, toolset: string, name: string): boolean {
  if (owner.parent && WITHHELD_FROM_SUBAGENTS.has(name)) return false;
  if (name === 'ssh_mode' && (owner.card || owner.parent)) return false;
  if (name === 'kanban_request_changes') return owner.card?.role === 'review';
  if (owner.card && name in cardTools) return true;
  if (!owner.card && (toolset === CARD_TOOLSET || name === 'kanban_wait')) return false;
  return isEnabled(host, profile, toolset);
}

/** Without the bounds that zod adds and no model needs: the host validates anyway, and every byte is paid for. */
function jsonSchemaOf(parameters: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(parameters, {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      for (const key of ['minimum', 'exclusiveMinimum', 'minLength', 'propertyNames']) delete jsonSchema[key];
    },
  });
  return schema;
}

const specs = new Map<string, ToolSpec>();

function specOf([name, { description, parameters, reads = false }]: [string, ToolDeclaration]): ToolSpec {
  const spec = specs.get(name) ?? { name, description, parameters: jsonSchemaOf(parameters), reads };
  specs.set(name, spec);
  return spec;
}

export const toolSpecs = (host: Host, profile: string, owner: RunOwner): ToolSpec[] =>
  [...declarations]
    .filter(([name]) => isOffered(host, profile, owner, name))
    .map(specOf)
    .concat(mcpToolSpecs(host.profiles, profile).filter(({ name }) => isOffered(host, profile, owner, name)));
