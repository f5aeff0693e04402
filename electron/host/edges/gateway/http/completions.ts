// POST /v1/chat/completions
import { randomUUID } from 'node:crypto';
import type { Context } from 'hono';
import type { GatewayContext } from '../gateway.ts';
import { bodyOf, errorBody } from './errors.ts';
import { streamEvents } from './events.ts';
import { type Exchange, openExchange } from './exchange.ts';
import type { Env } from './guards.ts';
import { completionRequest, readMessages, saidIn } from './messages.ts';

const stream = (c: Context<Env>, head: object, withUsage: boolean, play: Exchange['play']): Response =>
  streamEvents(c, async (events) => {
    const send = (data: object): Promise<void> => events.writeSSE({ data: JSON.stringify(data) });
    const chunk = (rest: object): Promise<void> =>
      send({ ...head, object: 'chat.completion.chunk', ...rest });
    const delta = (change: object, finish: 'stop' | null = null): Promise<void> =>
      chunk({ choices: [{ index: 0, delta: change, finish_reason: finish }] });
    try {
      await delta({ role: 'assistant', content: '' });
      const { usage } = await play((content) => void delta({ content }));
      await delta({}, 'stop');
      if (withUsage) await chunk({ choices: [], usage });
    } catch (error) {
      await send(errorBody(error));
    }
    await events.writeSSE({ data: '[DONE]' });
  });

export async function complete(host: GatewayContext, c: Context<Env>): Promise<Response> {
  const request = await bodyOf(c, completionRequest);
  const { model, play } = openExchange(host, c, {
    ...request,
    format: request.response_format,
    ...readMessages(request.messages.map(saidIn)),
  });
  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model };
  if (request.stream) return stream(c, head, request.stream_options?.include_usage === true, play);
  const { reply, usage } = await play();
  const choice = { index: 0, message: { role: 'assistant', content: reply }, finish_reason: 'stop' };
  return c.json({ ...head, object: 'chat.completion', choices: [choice], usage });
}
