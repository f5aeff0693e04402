// A Responses request, read into what a chat is made of. Its client may name an earlier answer in place of sending it.
import { z } from 'zod';
import type { Conversation, History } from '#host/state/sessions/histories.ts';
import { deliveredTo, markDelivered } from '#host/state/sessions/queue.ts';
import { readValue, storeValue } from '#host/state/sessions/sessions.ts';
import { quoted } from '#shared/text.ts';
import { refuse } from './errors.ts';
import { textFormat } from './format.ts';
import { MAX_MESSAGES, type Said, saidIn } from './messages.ts';

const part = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['input_text', 'output_text']), text: z.string() }),
  z.object({ type: z.literal('input_image'), image_url: z.string() }),
]);

const content = z.preprocess(
  (given) => (typeof given === 'string' ? [{ type: 'input_text', text: given }] : given),
  z.array(part),
);

const item = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('message').optional(),
    role: z.enum(['system', 'developer', 'user', 'assistant']),
    content,
  }),
  z.object({ type: z.literal('item_reference'), id: z.string() }),
  z.object({ type: z.literal('function_call_output'), output: content }),
  z.object({ type: z.enum(['function_call', 'reasoning']) }),
]);

export const responseRequest = z.object({
  model: z.string().nullish(),
  input: z.preprocess(
    (given) => (typeof given === 'string' ? [{ role: 'user', content: given }] : given),
    z.array(item).min(1).max(MAX_MESSAGES),
  ),
  instructions: content.nullish(),
  previous_response_id: z.string().nullish(),
  conversation: z.null('Use previous_response_id or X-Troupe-Session instead').optional(),
  background: z.literal(false, 'Make a task with POST /v1/tasks instead').nullish(),
  text: z.object({ format: textFormat.nullish() }).nullish(),
  store: z.boolean().nullish(),
  stream: z.boolean().nullish(),
  user: z.string().nullish(),
});

export const saidBy = (role: Said['role'], parts: z.output<typeof content>): Said =>
  saidIn({
    role,
    content: parts.map((each) =>
      each.type === 'input_image'
        ? { type: 'image_url', image_url: { url: each.image_url } }
        : { type: 'text', text: each.text },
    ),
  });

/** A response and its one message have the same `id`, after `resp_` and `msg_`. */
export function keepAnswer(conversation: Conversation, id: string, said: Said[], isAdded: boolean): void {
  const known = readValue(conversation, 'answers');
  const all = isAdded && known ? [...known.said, ...said.slice(-2)] : said;
  conversation.db.transaction(() => {
    storeValue(conversation, 'answers', {
      said: conversation.mask(all),
      ends: { ...known?.ends, [id]: all.length },
    });
    markDelivered(conversation, `api:answer:${id}`);
  });
}

/** The history as its client knows it, without `instructions`, which do not carry over to the next request. */
export function readInput(history: History, request: z.output<typeof responseRequest>): Said[] {
  const chats = new Map<string, ReturnType<typeof readValue<'answers'>>>();
  function saidThrough(named: string): Said[] {
    const id = named.replace(/^(resp|msg)_/, '');
    const [session = ''] = deliveredTo(history, `api:answer:${id}`);
    const answers = chats.get(session) ?? readValue({ ...history, session }, 'answers');
    chats.set(session, answers);
    if (answers) return answers.said.slice(0, answers.ends[id]);
    throw refuse(
      404,
      `There is no answer ${quoted(named)}. Its chat may have been deleted: send the history itself.`,
    );
  }
  const given = request.input.flatMap((each): Said | Said[] => {
    if ('role' in each) return saidBy(each.role, each.content);
    if (each.type === 'item_reference') return saidThrough(each.id).slice(-1);
    return each.type === 'function_call_output' ? saidBy('tool', each.output) : [];
  });
  return request.previous_response_id ? [...saidThrough(request.previous_response_id), ...given] : given;
}
