// The tools that `shared/tools` declares, as a source.
import type { HostTools, Need, Tool, ToolSource } from '#host/runs/tool.ts';
import type { ToolSpec } from '#shared/channel.ts';
import { hostToolDeclarations, toolDeclarations } from '#shared/tools/index.ts';
import { specOf } from '#shared/tools/spec.ts';

/** `needs` is by the name of a tool, or of a whole toolset. */
export function builtInTools<Context>(
  hostTools: HostTools<typeof hostToolDeclarations, Context>,
  needs: Record<string, Need<Context>>,
): ToolSource<Context> {
  const tools = new Map<string, Tool<Context>>();
  for (const [name, declared] of toolDeclarations) {
    const { toolset } = declared;
    let spec: ToolSpec | undefined;
    tools.set(name, {
      ...declared,
      name,
      spec: () => (spec ??= specOf(name, declared)),
      needs: needs[name] ?? needs[toolset],
      run: hostTools[name as keyof typeof hostTools] as Tool<Context>['run'],
    });
  }
  return { list: () => tools };
}
