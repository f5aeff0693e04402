import { editConfig } from '#host/agents/profiles/config.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { maskLiteralKeys } from '#host/agents/secrets/literal-keys.ts';
import { putValue } from '#host/base/files/yaml-file.ts';
import type { Handlers } from '#host/base/handlers.ts';
import { severalAtOnce } from '#host/base/utils/several.ts';
import { eachInSlices } from '#host/base/utils/slices.ts';
import { serverSettings, targetOf } from '#host/capabilities/mcp/endpoint.ts';
import { signInState, signOut } from '#host/capabilities/mcp/grants.ts';
import { readListings, refreshListing } from '#host/capabilities/mcp/listings.ts';
import { checkName, saveServer } from '#host/capabilities/mcp/save.ts';
import { isToolOn } from '#host/capabilities/mcp/tools.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import type { mcpApi } from '#shared/api/mcp.ts';
import { isSandboxed, type McpServer } from '#shared/mcp.ts';
import { Refusal } from '#shared/refusal.ts';

function describe(
  profiles: Profiles,
  profile: string,
  name: string,
  listings = readListings(profiles, profile),
): McpServer {
  const settings = serverSettings(profiles, profile, name);
  const { tools = [], leftOut = [], checkedAt = null, problem = null } = listings.get(name) ?? {};
  return {
    name,
    enabled: settings.enabled,
    sandbox: isSandboxed(settings),
    target: maskLiteralKeys(targetOf(settings)),
    tools: tools.map(({ inputSchema: _schema, ...tool }) => ({
      ...tool,
      enabled: isToolOn(settings, tool.name),
    })),
    leftOut,
    signIn: signInState(profiles, profile, name),
    checkedAt,
    problem,
  };
}

function describeAll(profiles: Profiles, profile: string, names: string[]): McpServer[] {
  const listings = readListings(profiles, profile);
  return names.map((name) => describe(profiles, profile, name, listings));
}

/** The `tools` setting with some tools switched. */
function switched(profiles: Profiles, profile: string, name: string, tools: string[], on: boolean): object {
  const known = describe(profiles, profile, name).tools.map((tool) => tool.name);
  const unknown = tools.find((tool) => !known.includes(tool));
  if (unknown !== undefined) {
    throw new Refusal(
      `${name} has no tool "${unknown}". It has: ${known.join(', ') || 'none'}.`,
      `${name} 没有名为“${unknown}”的工具。现有：${known.join('、') || '无'}。`,
    );
  }
  const { include, exclude, ...rest } = serverSettings(profiles, profile, name).tools;
  const edit = (list: string[], add: boolean): string[] => [
    ...list.filter((tool) => !tools.includes(tool)),
    ...(add ? tools : []),
  ];
  return { ...rest, ...(include && { include: edit(include, on) }), exclude: edit(exclude, !on) };
}

export const mcpHandlers: Handlers<typeof mcpApi, EdgesContext> = {
  'mcp.list': ({ profiles }, { profile }) =>
    describeAll(profiles, profile, Object.keys(profiles.settings(profile).mcp_servers)),
  'mcp.save': async (host, { profile, name, target, sandbox, replace }) => {
    saveServer(host.profiles, profile, name, target, { replace, sandbox });
    await refreshListing(host, profile, name);
    return describe(host.profiles, profile, name);
  },
  'mcp.import': async (host, { profile, text, replace }) => {
    const { profiles } = host;
    const pasted = (await import('./paste.ts')).readPasted(text);
    const taken = replace ? [] : Object.keys(profiles.settings(profile).mcp_servers);
    for (const { name } of pasted) {
      checkName(name, taken.includes(name));
      taken.push(name);
    }
    await eachInSlices(pasted, ({ name, target, others }) =>
      saveServer(profiles, profile, name, target, { replace, others }),
    );
    const on = pasted.filter(({ name }) => serverSettings(profiles, profile, name).enabled);
    await severalAtOnce(on, ({ name }) => refreshListing(host, profile, name));
    return {
      servers: describeAll(
        profiles,
        profile,
        pasted.map(({ name }) => name),
      ),
      ignored: pasted.flatMap(({ ignored }) => ignored),
    };
  },
  'mcp.signIn': async (host, { profile, name }) => ({
    url: await (await import('./sign-in.ts')).beginSignIn(host, profile, name),
  }),
  'mcp.awaitSignIn': async (host, { profile, name }) => {
    await (await import('./sign-in.ts')).awaitSignIn(host, profile, name);
    return describe(host.profiles, profile, name);
  },
  'mcp.signOut': async (host, { profile, name }) => {
    signOut(host.profiles, profile, name);
    await refreshListing(host, profile, name);
    return describe(host.profiles, profile, name);
  },
  'mcp.refresh': async (host, { profile, name }) => {
    await refreshListing(host, profile, name);
    return describe(host.profiles, profile, name);
  },
  'mcp.switch': ({ profiles }, { profile, name, on, tools }) => {
    const [key, value] =
      tools.length > 0 ? ['tools', switched(profiles, profile, name, tools, on)] : ['enabled', on];
    serverSettings(profiles, profile, name);
    editConfig(profiles, profile, (document) => putValue(document, ['mcp_servers', name, key], value));
    return describe(profiles, profile, name);
  },
  'mcp.remove': ({ profiles }, { profile, name }) => {
    serverSettings(profiles, profile, name);
    signOut(profiles, profile, name);
    editConfig(profiles, profile, (document) => putValue(document, ['mcp_servers', name], null));
  },
};
