// The tools that `shared/tools` declares, as a source.
import type { HostTools, Need, Tool, ToolSource } from '#host/runs/tool.ts';
import type { ToolSpec } from '#shared/channel.ts';
import { hostToolDeclarations, toolDeclarations } from '#shared/tools/index.ts';
import { specOf } from '#shared/tools/spec.ts';

function without(spec: ToolSpec, parameter: string): ToolSpec {
  const { [parameter]: _left, ...properties } = spec.parameters.properties as Record<string, unknown>;
  return { ...spec, parameters: { ...spec.parameters, properties } };
}

/** `needs` is by the name of a tool, or of a whole toolset. */
export function builtInTools<Context>(
  hostTools: HostTools<typeof hostToolDeclarations, Context>,
  needs: Record<string, Need<Context>>,
): ToolSource<Context> {
  const tools = new Map<string, Tool<Context>>();
  for (const [name, declared] of toolDeclarations) {
    const { toolset, onlyInFirings } = declared;
    let spec: ToolSpec | undefined;
    tools.set(name, {
      ...declared,
      name,
      spec({ claim }) {
        spec ??= specOf(name, declared);
        return onlyInFirings && !(claim?.isFiring && claim.role === 'work')
          ? without(spec, onlyInFirings)
          : spec;
      },
      needs: needs[name] ?? needs[toolset],
      run: hostTools[name as keyof typeof hostTools] as Tool<Context>['run'],
    });
  }
  return { list: () => tools };
}
