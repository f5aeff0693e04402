// Which tools a run is offered.
import { z } from 'zod';
import type { Toolset } from '#shared/api/toolsets.ts';
import type { ToolSpec } from '#shared/channel.ts';
import type { ToolDeclaration } from '#shared/tools/declare.ts';
import { hostToolDeclarations, workerToolDeclarations } from '#shared/tools/index.ts';
import type { Host } from '../host.ts';
import type { RunOwner } from '../runs/run.ts';

const CARD_TOOLSET = 'task';

export const declarations = new Map<string, ToolDeclaration>(
  Object.entries({ ...workerToolDeclarations, ...hostToolDeclarations }),
);

const isEnabled = (host: Host, profile: string, toolset: string): boolean =>
  host.profiles.settings(profile).toolsets?.includes(toolset) ?? true;

export function listToolsets(host: Host, profile: string): Toolset[] {
  const groups = Map.groupBy(declarations, ([, { toolset }]) => toolset);
  groups.delete(CARD_TOOLSET);
  return [...groups].map(([name, tools]) => ({
    name,
    tools: tools.map(([tool]) => tool),
    enabled: isEnabled(host, profile, name),
  }));
}

export function isOffered(host: Host, profile: string, owner: RunOwner, name: string): boolean {
  const toolset = declarations.get(name)?.toolset;
  if (toolset === undefined) return false;
  if (name === 'kanban_request_changes') return owner.card?.role === 'review';
  return toolset === CARD_TOOLSET ? owner.card !== null : isEnabled(host, profile, toolset);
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

export const toolSpecs = (host: Host, profile: string, owner: RunOwner): ToolSpec[] =>
  [...declarations]
    .filter(([name]) => isOffered(host, profile, owner, name))
    .map(([name, { description, parameters, reads = false }]) => ({
      name,
      description,
      parameters: jsonSchemaOf(parameters),
      reads,
    }));
