// MCP servers: their settings, and what the host and a worker tell each other.
import { z } from 'zod';
import { type Answer, type Phrase, Refusal } from './refusal.ts';
import type { SandboxPolicy } from './sandbox.ts';
import { webAddress } from './web.ts';

// YAML reads `PORT: 8080` and `DEBUG: true` as a number and a boolean.
export const scalarText = z.union([z.string(), z.number().transform(String), z.boolean().transform(String)]);

/** Lenient about a server with neither `command` nor `url`, as settings are written one key at a time. */
export const mcpServerSettings = z.looseObject({
  command: z.string().optional(),
  args: z.array(scalarText).default([]),
  env: z.record(z.string(), scalarText).default({}),
  url: webAddress.optional(),
  headers: z.record(z.string(), scalarText).default({}),
  enabled: z.boolean().default(true),
  /** Whether a program runs in the agent's sandbox, and not with the person's rights. */
  sandbox: z.boolean().default(false),
  /** Seconds, for one call. */
  timeout: z.number().positive().max(86_400).default(120),
  /** Seconds, to start and to answer the first request. */
  connect_timeout: z.number().positive().max(600).default(60),
  /** By the server's own names for them. */
  tools: z
    .looseObject({ include: z.array(z.string()).optional(), exclude: z.array(z.string()).default([]) })
    .prefault({}),
});

export type McpServerSettings = z.output<typeof mcpServerSettings>;

/** How a server is reached. */
export type McpTarget =
  | { command: string; args: string[]; env: Record<string, string> }
  | { url: string; headers: Record<string, string> };

/** A server with its secrets filled in. */
export interface McpEndpoint {
  name: string;
  target: McpTarget;
  cwd: string;
  timeout: number;
  connectTimeout: number;
  /** Each start of the program adds a suffix of its own to `controlFolder`. */
  sandbox?: SandboxPolicy;
}

/** A tool as its server lists it. */
export interface McpTool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  /** The server's own claim that the tool changes nothing. */
  readOnly: boolean;
}

export interface McpServer {
  name: string;
  enabled: boolean;
  /** Whether it is a program that runs in the sandbox. */
  sandbox: boolean;
  /** As written in the settings, with any literal key masked. Null while the settings name neither kind. */
  target: McpTarget | null;
  tools: (Omit<McpTool, 'inputSchema'> & { enabled: boolean })[];
  /** When it was last asked for its tools; null if never, with these settings. */
  checkedAt: number | null;
  problem: Phrase | null;
}

export const MCP_PREFIX = 'mcp_';

export interface McpHostFunctions {
  /** The server behind a name that the model was given, and its own name for the tool. */
  mcpRoute(session: string, name: string): Promise<{ endpoint: McpEndpoint; tool: string }>;
}

export interface McpWorkerFunctions {
  listMcpTools(endpoint: McpEndpoint): Promise<Answer<McpTool[]>>;
}

/** Reads lines such as `NAME=value` or `Name: value`. The error does not quote a line, which may be a key. */
export function readPairs(lines: string[], separator: '=' | ':'): Record<string, string> {
  const pairs = lines
    .filter((line) => line.trim())
    .map((line) => {
      const [name = '', ...rest] = line.split(separator);
      if (rest.length > 0 && /^[\w.-]+$/.test(name.trim())) return [name.trim(), rest.join(separator).trim()];
      const form = separator === '=' ? 'NAME=value' : 'Name: value';
      throw new Refusal(`Write each one as ${form}.`, `每一项都应写成 ${form}。`);
    });
  return Object.fromEntries(pairs);
}

export const isSandboxed = ({ sandbox, url }: McpServerSettings): boolean => sandbox && !url;

/** A target in one line, for lists. */
export const targetLine = (target: McpTarget | null): string =>
  !target ? '' : 'url' in target ? target.url : [target.command, ...target.args].join(' ');
