import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { baseEnvironment } from '#backends/local/environment.ts';
import { endScope } from '#backends/local/scope.ts';
import { inSandbox, type SandboxedProgram } from '#backends/sandbox/program.ts';
import { version } from '#package' with { type: 'json' };
import type { McpEndpoint } from '#shared/mcp.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import { clipEnd } from '../tools/clip.ts';
import type { Closable } from '../tools/resource-cache.ts';
import { causeOf } from '../web/cause.ts';

const KEPT_STDERR = 1000;
/** How long a server has to hear a goodbye. */
const FAREWELL_MS = 500;

export interface Connection extends Closable {
  client: Client;
  /** What went wrong, with the last words of a server that has died. */
  failure(error: unknown): Refusal;
}

function transportOf(
  { target, cwd }: McpEndpoint,
  scope: string,
  sandboxed: SandboxedProgram | undefined,
): StdioClientTransport | StreamableHTTPClientTransport {
  if ('url' in target) {
    // A redirect would carry the headers to an address that they were not set for.
    return new StreamableHTTPClientTransport(new URL(target.url), {
      fetch: (url, init) => fetch(url, { ...init, redirect: 'manual' }),
      requestInit: { headers: target.headers },
    });
  }
  const env = { ...baseEnvironment(), ...sandboxed?.env, ...target.env, TROUPE_SCOPE: scope };
  const { command, args } = sandboxed ?? target;
  return new StdioClientTransport({ command, args, env, cwd, stderr: 'pipe' });
}

/** The SDK's own two complaints. Any other is the server's. */
const SDK_ZH: Record<number, string> = {
  [ErrorCode.ConnectionClosed]: '连接已关闭',
  [ErrorCode.RequestTimeout]: '等待响应超时',
};

function reasonOf(error: unknown, { target }: McpEndpoint): Phrase {
  if ('command' in target && Object(error).code === 'ENOENT')
    return { en: `the program ${target.command} was not found`, zh: `找不到程序 ${target.command}` };
  const status = error instanceof StreamableHTTPError ? `HTTP ${error.code}. ` : '';
  const { en, zh } = causeOf(error);
  // Servers use these codes too, with words of their own.
  const known =
    error instanceof McpError && /(Connection closed|Request timed out)$/.test(en) && SDK_ZH[error.code];
  return { en: status + clipEnd(en, 500), zh: known || status + clipEnd(zh, 500) };
}

export async function connect(endpoint: McpEndpoint, signal?: AbortSignal): Promise<Connection> {
  const { name, target, sandbox } = endpoint;
  // A scope of its own, since a server is often the child of a launcher such as npx.
  const scope = `${process.env.TROUPE_SCOPE}/${randomUUID()}`;
  const client = new Client({ name: 'troupe', version });
  let stderr = '';
  let sandboxed: SandboxedProgram | undefined;

  const connection: Connection = {
    client,
    isOpen: () => client.transport !== undefined,
    failure(error) {
      const lastWords = connection.isOpen() ? '' : stderr.trim();
      const { en, zh } = reasonOf(error, endpoint);
      const told = (reason: string): string => [reason, lastWords].filter(Boolean).join('\n').toWellFormed();
      return new Refusal(
        `The MCP server ${name} failed: ${told(en)}`,
        `MCP 服务器 ${name} 出错：${told(zh)}`,
      );
    },
    async close() {
      const { transport } = client;
      const goodbye =
        transport instanceof StreamableHTTPClientTransport ? transport.terminateSession() : client.close();
      await Promise.race([goodbye.catch(() => {}), sleep(FAREWELL_MS)]);
      if ('command' in target) await endScope(scope);
      await client.close();
      sandboxed?.cleanUp();
      sandboxed = undefined;
    },
  };

  try {
    if (sandbox && 'command' in target)
      sandboxed = await inSandbox(sandbox, [target.command, ...target.args], () => void endScope(scope));
    const transport = transportOf(endpoint, scope, sandboxed);
    if (transport instanceof StdioClientTransport) {
      transport.stderr?.on(
        'data',
        (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-KEPT_STDERR)),
      );
    }
    await client.connect(transport, { signal, timeout: endpoint.connectTimeout * 1000 });
    return connection;
  } catch (error) {
    await connection.close();
    throw connection.failure(error);
  }
}
