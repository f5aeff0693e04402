import type { Context } from 'hono';
import { type SSEStreamingApi, streamSSE } from 'hono/streaming';

/** A tool can work in silence for longer than clients and proxies wait for a byte. */
const KEEP_ALIVE_MS = 15_000;

export const streamEvents = (c: Context, write: (events: SSEStreamingApi) => Promise<void>): Response =>
  streamSSE(c, async (events) => {
    const pulse = setInterval(() => void events.write(': working\n\n'), KEEP_ALIVE_MS);
    await write(events).finally(() => clearInterval(pulse));
  });
