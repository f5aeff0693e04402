// The tools that `shared/tools` declares, as a source.
import { z } from 'zod';
import type { HostTools, Need, Tool, ToolSource } from '#host/runs/tool.ts';
import type { ToolSpec } from '#shared/channel.ts';
import { hostToolDeclarations, toolDeclarations } from '#shared/tools/index.ts';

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

/** `needs` is by the name of a tool, or of a whole toolset. */
export function builtInTools<Context>(
  hostTools: HostTools<typeof hostToolDeclarations, Context>,
  needs: Record<string, Need<Context>>,
): ToolSource<Context> {
  const tools = new Map<string, Tool<Context>>();
  for (const [name, declared] of toolDeclarations) {
    const { description, parameters, effect, toolset } = declared;
    let spec: ToolSpec | undefined;
    tools.set(name, {
      ...declared,
      name,
      spec: () =>
        (spec ??= { name, description, parameters: jsonSchemaOf(parameters), reads: effect === 'read' }),
      needs: needs[name] ?? needs[toolset],
      run: hostTools[name as keyof typeof hostTools] as Tool<Context>['run'],
    });
  }
  return { list: () => tools };
}
