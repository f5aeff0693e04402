import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { cors } from 'hono/cors';
import { phraseOf, Refusal } from '#shared/refusal.ts';
import type { GatewayContext } from '../gateway.ts';
import { complete } from './completions.ts';
import { errorBody, refuse, statusOf } from './errors.ts';
import { endIfStalled, type Env, limitBody, limitTurns, refuseWebPages, requireKey } from './guards.ts';
import { hookRoutes } from './hooks.ts';
import { modelsOf } from './no-tools.ts';
import { respond } from './responses.ts';
import { taskRoutes } from './tasks.ts';

export interface ApiServer {
  url: string;
  /** Cuts the connections, which stops their turns. */
  close(): Promise<void>;
}

function createApp(host: GatewayContext): Hono<Env> {
  const { profiles } = host;

  const withinLimit = limitTurns();
  const v1 = new Hono<Env>()
    .route('/hooks', hookRoutes(host))
    .use(requireKey(profiles), limitBody)
    .get('/models', (c) =>
      c.json({
        object: 'list',
        data: modelsOf(host, c.var.profile).map((id) => ({
          id,
          object: 'model',
          created: 0,
          owned_by: 'troupe',
        })),
      }),
    )
    .post('/chat/completions', withinLimit, (c) => complete(host, c))
    .post('/responses', withinLimit, (c) => respond(host, c))
    .route('/tasks', taskRoutes(host));

  return (
    new Hono<Env>()
      // Only an allowed origin gets past the first of these.
      .use(refuseWebPages(profiles), cors({ origin: (origin) => origin }))
      .get('/health', (c) => c.json({ status: 'ok' }))
      .route('/v1', v1)
      .route('/p/:profile/v1', v1)
      .notFound((c) =>
        c.json(
          errorBody(
            refuse(404, 'Try /v1/chat/completions, /v1/responses, /v1/models, /v1/tasks or /health.'),
          ),
          404,
        ),
      )
      .onError((error, c) => {
        const status = statusOf(error);
        if (status === 500) host.fault(error);
        // OpenAI's clients would send it again by themselves, though Troupe has already tried the model again.
        if (status >= 500) c.header('X-Should-Retry', 'false');
        return c.json(errorBody(error), status);
      })
  );
}

export async function serveApi(
  host: GatewayContext,
  address: { host: string; port: number },
): Promise<ApiServer> {
  const listener = getRequestListener(createApp(host).fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => {
    endIfStalled(request, response);
    void listener(request, response);
  });
  const name = isIPv6(address.host) ? `[${address.host}]` : address.host;
  await once(server.listen(address.port, address.host), 'listening').catch((error: unknown) => {
    const cause = phraseOf(error).en;
    throw new Refusal(
      `The HTTP API cannot listen on ${name}:${address.port} (${cause}). Choose another port.`,
      `HTTP API 无法监听 ${name}:${address.port}（${cause}）。请换一个端口。`,
    );
  });
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
