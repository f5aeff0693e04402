import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { baseEnvironment } from '#backends/local/environment.ts';
import { endScope } from '#backends/local/scope.ts';
import { version } from '#package' with { type: 'json' };
import type { McpEndpoint } from '#shared/mcp.ts';
import { Refusal } from '#shared/refusal.ts';
import { clipEnd } from '../tools/clip.ts';
import type { Closable } from '../tools/held.ts';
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
): StdioClientTransport | StreamableHTTPClientTransport {
  if ('url' in target) {
    // A redirect would carry the headers to an address that they were not set for.
    return new StreamableHTTPClientTransport(new URL(target.url), {
      fetch: (url, init) => fetch(url, { ...init, redirect: 'manual' }),
      requestInit: { headers: target.headers },
    });
  }
  const env = { ...baseEnvironment(), ...target.env, TROUPE_SCOPE: scope };
  return new StdioClientTransport({ command: target.command, args: target.args, env, cwd, stderr: 'pipe' });
}

function reasonOf(error: unknown, { target }: McpEndpoint): string {
  if ('command' in target && Object(error).code === 'ENOENT')
    return `the program ${target.command} was not found`;
  const status = error instanceof StreamableHTTPError ? `HTTP ${error.code}. ` : '';
  return status + clipEnd(causeOf(error), 500);
}

export async function connect(endpoint: McpEndpoint, signal?: AbortSignal): Promise<Connection> {
  const { name } = endpoint;
  // A scope of its own, since a server is often the child of a launcher such as npx.
  const scope = `${process.env.TROUPE_SCOPE}/${randomUUID()}`;
  const client = new Client({ name: 'troupe', version });
  let stderr = '';

  const connection: Connection = {
    client,
    isOpen: () => client.transport !== undefined,
    failure(error) {
      const lastWords = connection.isOpen() ? '' : stderr.trim();
      const reason = [reasonOf(error, endpoint), lastWords].filter(Boolean).join('\n').toWellFormed();
      return new Refusal(`The MCP server ${name} failed: ${reason}`, `MCP 服务器 ${name} 出错：${reason}`);
    },
    async close() {
      const { transport } = client;
      const goodbye =
        transport instanceof StreamableHTTPClientTransport ? transport.terminateSession() : client.close();
      await Promise.race([goodbye.catch(() => {}), sleep(FAREWELL_MS)]);
      if ('command' in endpoint.target) await endScope(scope);
      await client.close();
    },
  };

  try {
    const transport = transportOf(endpoint, scope);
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
