// POST /v1/responses
import { randomBytes } from 'node:crypto';
import type { Context } from 'hono';
import type { GatewayContext } from '../gateway.ts';
import { bodyOf, errorBody } from './errors.ts';
import { streamEvents } from './events.ts';
import { type Asked, type Exchange, openExchange } from './exchange.ts';
import type { Env } from './guards.ts';
import { readMessages } from './messages.ts';
import { keepAnswer, readInput, responseRequest, saidBy } from './response-input.ts';
import type { TurnResult } from './turn.ts';

const partOf = (text: string): object => ({ type: 'output_text', text, annotations: [], logprobs: [] });

const messageOf = (id: string, text?: string): object => ({
  id: `msg_${id}`,
  type: 'message',
  role: 'assistant',
  status: text === undefined ? 'in_progress' : 'completed',
  content: text === undefined ? [] : [partOf(text)],
});

const completed = (id: string, { reply, usage, cachedTokens }: TurnResult): object => ({
  status: 'completed',
  output: [messageOf(id, reply)],
  usage: {
    input_tokens: usage.prompt_tokens,
    input_tokens_details: { cached_tokens: cachedTokens },
    output_tokens: usage.completion_tokens,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: usage.total_tokens,
  },
});

const stream = (c: Context<Env>, id: string, begun: object, play: Exchange['play']): Response =>
  streamEvents(c, async (events) => {
    let count = 0;
    const send = (type: string, rest: object): Promise<void> =>
      events.writeSSE({ event: type, data: JSON.stringify({ type, sequence_number: count++, ...rest }) });
    const at = { item_id: `msg_${id}`, output_index: 0, content_index: 0 };
    await send('response.created', { response: begun });
    await send('response.in_progress', { response: begun });
    await send('response.output_item.added', { output_index: 0, item: messageOf(id) });
    await send('response.content_part.added', { ...at, part: partOf('') });
    try {
      const result = await play(
        (delta) => void send('response.output_text.delta', { ...at, delta, logprobs: [] }),
      );
      await send('response.output_text.done', { ...at, text: result.reply, logprobs: [] });
      await send('response.content_part.done', { ...at, part: partOf(result.reply) });
      await send('response.output_item.done', { output_index: 0, item: messageOf(id, result.reply) });
      await send('response.completed', { response: { ...begun, ...completed(id, result) } });
    } catch (failure) {
      const { error } = errorBody(failure);
      const code = error.code ?? error.type;
      // OpenAI's reference has these fields at the top, and its SDKs look for them under `error`.
      await send('error', { code, message: error.message, param: null, error: { ...error, code } });
    }
  });

export async function respond(host: GatewayContext, c: Context<Env>): Promise<Response> {
  const request = await bodyOf(c, responseRequest);
  const id = randomBytes(16).toString('hex');
  const said = readInput(host.sessions.of(c.var.profile), request);
  const instructions = request.instructions ? [saidBy('system', request.instructions)] : [];
  const store = request.store !== false;
  const keep: Asked['keep'] = (chat, answer, isNamed) => keepAnswer(chat, id, [...said, answer], isNamed);
  const { model, play } = openExchange(host, c, {
    ...request,
    ...readMessages([...instructions, ...said]),
    format: request.text?.format,
    keep: store ? keep : undefined,
  });
  const begun = {
    id: `resp_${id}`,
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    status: 'in_progress',
    model,
    output: [],
    error: null,
    incomplete_details: null,
    previous_response_id: request.previous_response_id ?? null,
    store,
    parallel_tool_calls: false,
    tool_choice: 'none',
    tools: [],
  };
  return request.stream ? stream(c, id, begun, play) : c.json({ ...begun, ...completed(id, await play()) });
}
