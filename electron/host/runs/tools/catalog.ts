// Which tools a run is offered, and the person's switches for them.
import { setConfig } from '#host/agents/profiles/config.ts';
import type { Handlers } from '#host/base/handlers.ts';
import type { RunsContext } from '#host/runs/context.ts';
import { leadsInProject } from '#host/runs/project.ts';
import { runKindOf, type RunOwner } from '#host/runs/run.ts';
import type { Tool } from '#host/runs/tool.ts';
import type { Toolset, toolsetApi } from '#shared/api/toolsets.ts';
import type { ToolSpec } from '#shared/channel.ts';
import { Refusal } from '#shared/refusal.ts';
import { OPT_IN_TOOLSETS, toolDeclarations } from '#shared/tools/index.ts';

const isEnabled = (host: RunsContext, profile: string, toolset: string): boolean =>
  host.profiles.settings(profile).toolsets?.includes(toolset) ?? !OPT_IN_TOOLSETS.includes(toolset);

function findTool(host: RunsContext, profile: string, name: string): Tool | undefined {
  for (const source of host.features.tools) {
    const tool = source.list(host, profile).get(name);
    if (tool) return tool;
  }
  return undefined;
}

/** A model that takes no tools has every toolset switched off, and can then still chat. */
const standsIn = (host: RunsContext, owner: RunOwner, toolset: string): boolean =>
  !isEnabled(host, owner.target.profile, toolset) &&
  !leadsInProject(host, owner) &&
  (owner.claim !== null || host.profiles.settings(owner.target.profile).toolsets?.length !== 0);

function isOffered(host: RunsContext, owner: RunOwner, tool: Tool): boolean {
  const [kind, { profile }] = [runKindOf(owner), owner.target];
  if (tool.inPlaceOf) return tool.offeredTo.includes(kind) && standsIn(host, owner, tool.inPlaceOf);
  return (
    tool.offeredTo.includes(kind) &&
    (tool.alwaysFor?.includes(kind) ||
      isEnabled(host, profile, tool.toolset) ||
      (tool.forLeads === true && leadsInProject(host, owner))) &&
    !tool.needs?.(host, profile)
  );
}

/** The tool of that name, if a run with this owner may use it now. */
export function offeredTool(host: RunsContext, owner: RunOwner, name: string): Tool | undefined {
  const tool = findTool(host, owner.target.profile, name);
  return tool && isOffered(host, owner, tool) ? tool : undefined;
}

/** `opening` is what the session is first asked to do. */
export const toolSpecs = (host: RunsContext, owner: RunOwner, opening: string): ToolSpec[] =>
  host.features.tools
    .flatMap((source) => [...source.list(host, owner.target.profile).values()])
    .filter((tool) => isOffered(host, owner, tool) && (tool.listedFor?.(runKindOf(owner), opening) ?? true))
    .map((tool) => tool.spec(owner));

/** The toolsets that the person can switch. */
export function listToolsets(host: RunsContext, profile: string): Toolset[] {
  const groups = Map.groupBy(toolDeclarations, ([, { toolset }]) => toolset);
  groups.delete('task');
  return [...groups].map(([name, declared]) => {
    const tools = declared.map(([tool]) => tool);
    const needs = tools.map((tool) => findTool(host, profile, tool)?.needs?.(host, profile));
    const enabled = isEnabled(host, profile, name);
    const offered = tools.filter((_, index) => enabled && !needs[index]);
    return { name, tools, enabled, offered, needs: needs.find(Boolean) ?? null };
  });
}

export const toolsetHandlers: Handlers<typeof toolsetApi, RunsContext> = {
  'toolset.list': (host, { profile }) => listToolsets(host, profile),
  'toolset.switch': (host, { profile, names, on }) => {
    const all = listToolsets(host, profile);
    const known = all.map(({ name }) => name);
    const unknown = names.find((name) => !known.includes(name));
    if (unknown !== undefined) {
      throw new Refusal(
        `There is no toolset "${unknown}". The toolsets are: ${known.join(', ')}.`,
        `没有名为“${unknown}”的工具集。现有的工具集：${known.join('、')}。`,
      );
    }
    // From the stored list where there is one: it may name the toolsets of another version.
    const now =
      host.profiles.settings(profile).toolsets ??
      all.filter(({ enabled }) => enabled).map(({ name }) => name);
    const toolsets = on ? [...new Set([...now, ...names])] : now.filter((name) => !names.includes(name));
    setConfig(host.profiles, profile, { toolsets });
    return listToolsets(host, profile);
  },
};
