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
  /** For a server that does not let Troupe register itself. */
  oauth: z
    .looseObject({
      client_id: scalarText.optional(),
      client_secret: scalarText.optional(),
      client_metadata_url: webAddress.optional(),
      scope: z.string().optional(),
      redirect_port: z.number().int().min(1).max(65_535).optional(),
    })
    .prefault({}),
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

/** What a server says when it wants a sign-in, or one with more rights. */
export interface McpChallenge {
  scope?: string;
  /** The address at which it names whom to sign in with. */
  metadata?: string;
}

export interface McpOffer {
  tools: McpTool[];
  /** The names of those that cannot be called. */
  leftOut: string[];
}

export interface McpServer {
  name: string;
  enabled: boolean;
  /** Whether it is a program that runs in the sandbox. */
  sandbox: boolean;
  /** As written in the settings, with any literal key masked. Null while the settings name neither kind. */
  target: McpTarget | null;
  tools: (Omit<McpTool, 'inputSchema'> & { enabled: boolean })[];
  leftOut: string[];
  /** Null for a server that has asked for none. */
  signIn: 'needed' | 'done' | null;
  /** When it was last asked for its tools; null if never, with these settings. */
  checkedAt: number | null;
  problem: Phrase | null;
}

export const MCP_PREFIX = 'mcp_';

/** The secrets that hold a sign-in. A copy would be of no use, and would sign the original out if it were renewed. */
export const SIGN_IN_SECRET = /^MCP_OAUTH_\w+_(ACCESS|REFRESH|CLIENT)$/;

/** A server's question to the person. `id` is the same when the same call asks it again. */
export interface McpQuestion {
  id: string;
  words: Phrase;
  choices: string[];
  /** A web page that it asks them to open. */
  page?: string;
}

/** The answer is null if the person went on without giving one. */
export type McpReply = { answer: string | null } | 'awaiting';

export interface McpRoute {
  endpoint: McpEndpoint;
  tool: McpTool;
  /** The sign-in's. */
  token?: string;
}

export interface McpHostFunctions {
  /** The server behind a name that the model was given. A `rejected` token is renewed if it can be. */
  mcpRoute(session: string, name: string, rejected?: string): Promise<McpRoute>;
  /** Waits up to `ms` for the answer. */
  mcpAsk(session: string, question: McpQuestion, ms: number): Promise<McpReply>;
  mcpAskSignIn(session: string, server: string, challenge: McpChallenge): Promise<McpReply>;
}

export interface McpWorkerFunctions {
  listMcpTools(
    endpoint: McpEndpoint,
    token?: string,
  ): Promise<Answer<McpOffer | { challenge: McpChallenge }>>;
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
