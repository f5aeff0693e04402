// Every tool that a model is told of is paid for in every request, so those of large servers are found through a search.
import { z } from 'zod';
import { refusalForModel, type Tool } from '#host/runs/tool.ts';
import type { ToolSpec } from '#shared/channel.ts';
import { clipped, paragraphs } from '#shared/text.ts';
import { EVERY_RUN, noAction } from '#shared/tools/declare.ts';
import { specOf } from '#shared/tools/spec.ts';

const MAX_LISTED_CHARACTERS = 20_000;
const MAX_LISTED_TOOLS = 64;
const SHOWN_IN_FULL = 5;
const SHOWN_BY_NAME = 40;
/** Of the names that the search's description gives for one server. */
const NAMES_CHARACTERS = 1000;

const SEARCH_TOOL = 'mcp_search';
export const CALL_TOOL = 'mcp_call';

export type ServerTool = Omit<Tool, 'spec'> & { server: string; spec: () => ToolSpec };

const searchArgs = z.object({ query: z.string().describe("English keywords, or a tool's name") });
const callArgs = z.object({ tool: z.string(), arguments: z.record(z.string(), z.unknown()).default({}) });

function argsOf<Schema extends z.ZodType>(schema: Schema, args: unknown): z.output<Schema> {
  const parsed = schema.safeParse(args);
  if (parsed.success) return parsed.data;
  throw refusalForModel(`Not run: the arguments are wrong.\n${z.prettifyError(parsed.error)}`);
}

/** The smallest servers stay listed for as long as they fit. */
function unlistedOf(tools: ServerTool[]): ServerTool[] {
  const servers = [...Map.groupBy(tools, ({ server }) => server).values()]
    .map((own) => ({ own, size: JSON.stringify(own.map((tool) => tool.spec())).length }))
    .sort((a, b) => a.size - b.size);
  let [characters, count] = [0, 0];
  return servers.flatMap(({ own, size }) => {
    characters += size;
    count += own.length;
    return characters > MAX_LISTED_CHARACTERS || count > MAX_LISTED_TOOLS ? own : [];
  });
}

/** A word counts more the fewer tools have it, and more in a name than in a description. */
function ranked(tools: ServerTool[], query: string): ServerTool[] {
  const texts = tools.map((tool) => ({
    tool,
    name: tool.name.toLowerCase(),
    about: tool.spec().description.toLowerCase(),
    score: tool.name.endsWith(`_${query.trim()}`) || tool.name === query.trim() ? Infinity : 0,
  }));
  for (const word of new Set(query.toLowerCase().match(/[\p{L}\d]+/gu))) {
    const stem = word.length > 3 ? word.replace(/s$/, '') : word;
    const having = texts.filter(({ name, about }) => name.includes(stem) || about.includes(stem));
    const weight = Math.log(1 + tools.length / having.length);
    for (const text of having) text.score += weight * (text.name.includes(stem) ? 3 : 1);
  }
  return texts
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || a.name.length - b.name.length)
    .map(({ tool }) => tool);
}

function search(tools: ServerTool[], query: string): string {
  const found = ranked(tools, query);
  const inFull = found.slice(0, SHOWN_IN_FULL).map((tool) => {
    const { name, description, parameters } = tool.spec();
    return `${name}: ${description}\nArguments: ${JSON.stringify(parameters)}`;
  });
  const others = found.slice(SHOWN_IN_FULL, SHOWN_IN_FULL + SHOWN_BY_NAME).map(({ name }) => name);
  if (found.length === 0) return "No tool matches. Try other words, or a server's name.";
  return paragraphs(...inFull, others.length > 0 ? `Also matching: ${others.join(', ')}` : '');
}

function overview(tools: ServerTool[]): string {
  const lines = [...Map.groupBy(tools, ({ server }) => server)].map(([server, own]) => {
    const names = own.map(({ name }) => name.slice(`mcp_${server}_`.length)).join(', ');
    return `${server} (${own.length} tools): ${clipped(names, NAMES_CHARACTERS)}`;
  });
  return lines.join('\n');
}

/** The two extra tools are there even when unlisted, for the sessions that began with them. */
export function withSearch(tools: ServerTool[]): Tool[] {
  const unlisted = new Set(unlistedOf(tools));
  const policy = {
    toolset: 'mcp',
    action: noAction,
    offeredTo: EVERY_RUN,
    alwaysFor: EVERY_RUN,
    listedFor: () => unlisted.size > 0,
  };
  const finder: Tool = {
    ...policy,
    name: SEARCH_TOOL,
    effect: 'read',
    spec: () =>
      specOf(SEARCH_TOOL, {
        description: `Find more tools, with their arguments, to use through ${CALL_TOOL}.\n${overview([...unlisted])}`,
        parameters: searchArgs,
        effect: 'read',
      }),
    run: (_context, args) => ({ text: search(tools, argsOf(searchArgs, args).query) }),
  };
  const caller: Tool = {
    ...policy,
    name: CALL_TOOL,
    effect: 'write',
    spec: () =>
      specOf(CALL_TOOL, {
        description: `Call a tool by the full name that ${SEARCH_TOOL} gave.`,
        parameters: callArgs,
        effect: 'write',
      }),
    passesOn(sent) {
      const { tool: name, arguments: args } = argsOf(callArgs, sent);
      if (tools.some((tool) => tool.name === name)) return { name, args };
      throw refusalForModel(`You have no MCP tool "${name}". Find its full name with ${SEARCH_TOOL}.`);
    },
  };
  return [...tools.map((tool) => ({ ...tool, listedFor: () => !unlisted.has(tool) })), finder, caller];
}
