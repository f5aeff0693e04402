import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Client,
  type ElicitRequest,
  type ElicitResult,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { baseEnvironment } from '#backends/local/environment.ts';
import { endScope } from '#backends/local/scope.ts';
import { inSandbox, type SandboxedProgram } from '#backends/sandbox/program.ts';
import { version } from '#package' with { type: 'json' };
import type { McpEndpoint, McpTarget } from '#shared/mcp.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import { clipEnd } from '../tools/clip.ts';
import type { Closable } from '../tools/resource-cache.ts';
import { causeOf } from '../web/cause.ts';
import { type Credentials, fetchWith, signInWantedIn } from './http.ts';

const KEPT_STDERR = 1000;
/** How long a server has to hear a goodbye. */
const FAREWELL_MS = 500;
const MAX_PAGES = 1000;

export type Asker = (request: ElicitRequest['params']) => Promise<ElicitResult>;

export interface Connection extends Closable, Credentials {
  client: Client;
  /** Those of the calls under way. The older protocol does not say which call a question is for, so the latest hears it. */
  askers: Set<Asker>;
  /** What went wrong, with the last words of a server that has died. A wish for a sign-in stays what it is. */
  failure(error: unknown): Error;
}

const SDK_ZH: Partial<Record<SdkErrorCode, string>> = {
  [SdkErrorCode.ConnectionClosed]: '连接已关闭',
  [SdkErrorCode.RequestTimeout]: '等待响应超时',
};

export const statusOf = (error: unknown): number | undefined =>
  error instanceof SdkHttpError ? error.status : undefined;

function reasonOf(error: unknown, target: McpTarget): Phrase {
  if ('command' in target && Object(error).code === 'ENOENT')
    return { en: `the program ${target.command} was not found`, zh: `找不到程序 ${target.command}` };
  const status = statusOf(error) ? `HTTP ${statusOf(error)}. ` : '';
  const { en, zh } = causeOf(error);
  const known = error instanceof SdkError && SDK_ZH[error.code];
  return { en: status + clipEnd(en, 500), zh: known || status + clipEnd(zh, 500) };
}

function clientOf(mode: 'auto' | 'legacy', askers: Set<Asker>): Client {
  const client = new Client(
    { name: 'troupe', version },
    {
      capabilities: { elicitation: { form: {}, url: {} } },
      versionNegotiation: { mode },
      listMaxPages: MAX_PAGES,
      logger: {},
    },
  );
  client.setRequestHandler(
    'elicitation/create',
    async ({ params }) => (await [...askers].at(-1)?.(params)) ?? { action: 'cancel' },
  );
  return client;
}

export async function connect(
  endpoint: McpEndpoint,
  token?: string,
  signal?: AbortSignal,
): Promise<Connection> {
  const { name, target, sandbox, cwd } = endpoint;
  // A scope of its own, since a server is often the child of a launcher such as npx.
  const scope = `${process.env.TROUPE_SCOPE}/${randomUUID()}`;
  const askers = new Set<Asker>();
  let stderr = '';
  let sandboxed: SandboxedProgram | undefined;

  const connection: Connection = {
    // Asking a program which protocol it speaks would start it twice, and nearly all speak the older one.
    client: clientOf('url' in target ? 'auto' : 'legacy', askers),
    askers,
    token,
    isOpen: () => connection.client.transport !== undefined,
    failure(error) {
      const lastWords = connection.isOpen() ? '' : stderr.trim();
      const { en, zh } = reasonOf(error, target);
      const told = (reason: string): string => [reason, lastWords].filter(Boolean).join('\n').toWellFormed();
      return (
        signInWantedIn(error) ??
        new Refusal(`The MCP server ${name} failed: ${told(en)}`, `MCP 服务器 ${name} 出错：${told(zh)}`)
      );
    },
    async close() {
      const { client } = connection;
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

  const open = (transport: Transport): Promise<void> =>
    connection.client.connect(transport, { signal, timeout: endpoint.connectTimeout * 1000 });

  async function reach({ url, headers }: Extract<McpTarget, { url: string }>): Promise<void> {
    const options = { fetch: fetchWith(headers, connection) };
    await open(new StreamableHTTPClientTransport(new URL(url), options)).catch(async (error: unknown) => {
      // How a server of the first protocol, which sends its answers down one stream, takes a POST.
      if (![400, 404, 405].includes(statusOf(error) ?? 0)) throw error;
      await connection.client.close();
      connection.client = clientOf('legacy', askers);
      const deadline = AbortSignal.timeout(endpoint.connectTimeout * 1000);
      const opening = open(new SSEClientTransport(new URL(url), options));
      await Promise.race([opening, once(deadline, 'abort').then(() => deadline.throwIfAborted())]).catch(() =>
        Promise.reject(error),
      );
    });
  }

  async function start(program: Extract<McpTarget, { command: string }>): Promise<void> {
    if (sandbox)
      sandboxed = await inSandbox(sandbox, [program.command, ...program.args], () => void endScope(scope));
    const { command, args } = sandboxed ?? program;
    const env = { ...baseEnvironment(), ...sandboxed?.env, ...program.env, TROUPE_SCOPE: scope };
    const transport = new StdioClientTransport({ command, args, env, cwd, stderr: 'pipe' });
    transport.stderr?.on(
      'data',
      (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-KEPT_STDERR)),
    );
    await open(transport);
  }

  try {
    if ('url' in target) await reach(target);
    else
      await start(target).catch(async (error: unknown) => {
        if (!(error instanceof ProtocolError)) throw error;
        await connection.close();
        connection.client = clientOf('auto', askers);
        await start(target);
      });
    return connection;
  } catch (error) {
    await connection.close();
    throw connection.failure(error);
  }
}
