// A model server as people run one: the scripted model, with the routes by which that server tells its window.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

export const WINDOW_ROUTES = {
  ollama: (size: number) => ({
    '/api/ps': {
      models: [
        { name: 'other:1b', context_length: 2048 },
        { name: 'scripted:latest', context_length: size },
      ],
    },
  }),
  lmstudio: (size: number) => ({
    '/api/v1/models': {
      models: [{ key: 'scripted', loaded_instances: [{ id: 'scripted', config: { context_length: size } }] }],
    },
  }),
  llamacpp: (size: number) => ({ '/props': { default_generation_settings: { n_ctx: size } } }),
};

export async function startLocalServer(
  modelUrl: string,
  kind: keyof typeof WINDOW_ROUTES,
  window: { size: number; isLost?: boolean },
) {
  const server = createServer((incoming, response) => {
    const { url = '/', method, headers } = incoming;
    const own = (WINDOW_ROUTES[kind](window.size) as Record<string, object>)[url.split('?')[0]!];
    if (own && window.isLost) return void response.destroy();
    if (own) return void response.end(JSON.stringify(own));
    const passed = request(new URL(url, modelUrl), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(passed.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { address, url: `http://${address}/v1`, close: () => void server.close().closeAllConnections() };
}
