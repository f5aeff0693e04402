// One HTTP request. Node's fetch gives up after five silent minutes, less than a local model may take to read a
// prompt, and the library that lifts that limit would slow every worker's start.
import { once } from 'node:events';
import { type IncomingMessage, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';

const CONNECT_TIMEOUT_MS = 5000;

/** Statuses for which a Response may not have a body. */
const BODILESS = [204, 205, 304];

/** It reads one chunk ahead, which reaches the end behind a last event and so keeps the connection for the next call. */
function bodyOf(answer: IncomingMessage): ReadableStream<Uint8Array> {
  const chunks = answer[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value as Uint8Array);
    },
    cancel: () => void answer.destroy(),
  });
}

export async function exchange(
  url: URL,
  init: RequestInit,
  headers: Record<string, string>,
): Promise<Response> {
  const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, {
    method: init.method,
    headers,
    signal: init.signal ?? undefined,
    timeout: CONNECT_TIMEOUT_MS,
  });
  request.on('timeout', () => request.socket?.connecting && request.destroy(new Error('no answer')));
  // Once the answer has begun, its body reports the errors.
  request.on('error', () => {});
  const [answer] = (await once(request.end(init.body), 'response')) as [IncomingMessage];
  const status = answer.statusCode ?? 0;
  return new Response(BODILESS.includes(status) ? null : bodyOf(answer), {
    status,
    headers: Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)]),
  });
}
