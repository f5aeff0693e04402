import { z } from 'zod';
import type { McpServer } from '../mcp.ts';
import { act, read, write } from './method.ts';

const server = { profile: z.string(), name: z.string() };
const pairs = z.record(z.string(), z.string()).default({});

export const mcpApi = {
  'mcp.list': read({ profile: z.string() }).returns<McpServer[]>(),
  /** Saves a server and asks for its tools. One that does not answer is saved all the same, with a `problem`. */
  'mcp.save': write({
    ...server,
    target: z.union([
      z.strictObject({ command: z.string().min(1), args: z.array(z.string()).default([]), env: pairs }),
      z.strictObject({ url: z.string(), headers: pairs }),
    ]),
    /** For a program. Left out, it stays as it is. */
    sandbox: z.boolean().optional(),
    /** Without it, a name that is taken is refused. */
    replace: z.boolean().default(false),
  }).returns<McpServer>(),
  /** Adds every server in JSON such as a README has, or none. `ignored` names the keys that Troupe has no place for. */
  'mcp.import': write({
    profile: z.string(),
    text: z.string().max(1_000_000),
    replace: z.boolean().default(false),
  }).returns<{ servers: McpServer[]; ignored: string[] }>(),
  /** Begins a sign-in, and gives the address to open in a browser on this computer. */
  'mcp.signIn': act(server).returns<{ url: string }>(),
  /** Waits for the sign-in that has begun. */
  'mcp.awaitSignIn': act(server).returns<McpServer>(),
  'mcp.signOut': write(server).returns<McpServer>(),
  /** Asks for its tools again. Sessions that have begun keep the list that they began with. */
  'mcp.refresh': act(server).returns<McpServer>(),
  /** Switches the server, or with `tools` those of its tools. */
  'mcp.switch': write({
    ...server,
    on: z.boolean(),
    tools: z.array(z.string()).default([]),
  }).returns<McpServer>(),
  'mcp.remove': write(server).returns<null>(),
};
