// One HTTP request. Node's fetch gives up after five silent minutes, less than a local model may take to read a
// prompt, and the library that lifts that limit would slow every worker's start.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { namedFault, proxyRefusal } from '#network/faults.ts';
import { proxyFor } from '#network/route.ts';
import { Refusal } from '#shared/refusal.ts';

const CONNECT_TIMEOUT_MS = 5000;

/** How long an answer may go on after its reader has had enough. */
const LINGER_MS = 1000;

/** Statuses for which a Response may not have a body. */
const BODILESS = [204, 205, 304];

let sending = Promise.withResolvers<void>();

/** Resolves when this process has next written a request whole. */
export const nextRequestSent = (): Promise<void> => sending.promise;

function noteSent(): void {
  sending.resolve();
  sending = Promise.withResolvers();
}

function bodyOf(answer: IncomingMessage): ReadableStream<Uint8Array> {
  const chunks = answer[Symbol.asyncIterator]();
  /** A reader stops at the last event. Only an answer that is read to its end leaves the connection for the next call. */
  async function discardRest(): Promise<void> {
    const timer = setTimeout(() => answer.destroy(), LINGER_MS).unref();
    while (!(await chunks.next()).done);
    clearTimeout(timer);
  }
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value as Uint8Array);
    },
    cancel: () => void discardRest().catch(() => {}),
  });
}

export async function exchange(
  url: URL,
  init: RequestInit,
  headers: Record<string, string>,
): Promise<Response> {
  const proxy = await proxyFor(url);
  const agent = proxy && (await import('#network/agents.ts')).agentVia(proxy, url);
  init.signal?.throwIfAborted();
  const client = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
  const request = client.request(url, {
    method: init.method,
    headers,
    agent,
    // A proxy's agent would count it against the model's silence too.
    timeout: proxy ? undefined : CONNECT_TIMEOUT_MS,
  });
  // Given the signal itself, Node destroys the socket with an error that nothing hears once the answer is complete.
  init.signal?.addEventListener('abort', () => request.destroy());
  request.on(
    'timeout',
    () => request.socket?.connecting && request.destroy(new Refusal('no answer', '没有响应')),
  );
  // Once the answer has begun, its body reports the errors.
  request.on('error', () => {}).on('finish', noteSent);
  // A request that still waits for its proxy does not report that it was destroyed.
  const answered = once(request.end(init.body), 'response', { signal: init.signal ?? undefined });
  const [answer] = (await answered.catch((error: unknown) => {
    throw namedFault(error, url, proxy);
  })) as [IncomingMessage];
  const status = answer.statusCode ?? 0;
  if (proxy && status === 407) {
    answer.destroy();
    throw proxyRefusal(proxy, url.host, status);
  }
  return new Response(BODILESS.includes(status) ? null : bodyOf(answer), {
    status,
    headers: Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)]),
  });
}
