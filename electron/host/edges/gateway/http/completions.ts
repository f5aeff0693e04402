// POST /v1/chat/completions
import { randomUUID } from 'node:crypto';
import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import { withLock } from '#host/base/utils/lock.ts';
import { requireRuntime } from '#host/runs/runtime.ts';
import { readProject } from '#host/state/projects/projects.ts';
import { markDelivered } from '#host/state/sessions/queue.ts';
import { enterProject } from '#host/work/chat/send.ts';
import type { GatewayContext } from '../gateway.ts';
import { sessionKey } from '../routing.ts';
import { bodyOf, errorBody, refuse } from './errors.ts';
import type { Env } from './guards.ts';
import { completionRequest, readMessages } from './messages.ts';
import { digestOf, sessionFor } from './session.ts';
import { playTurn, type TurnResult } from './turn.ts';

/** A tool can work in silence for longer than clients and proxies wait for a byte. */
const KEEP_ALIVE_MS = 15_000;

function namedKey(c: Context<Env>): string | undefined {
  const name = c.req.header('x-troupe-session');
  if (name === undefined) return undefined;
  if (!/^[\w.:@-]{1,200}$/.test(name))
    throw refuse(400, 'X-Troupe-Session is up to 200 letters, digits and . : @ _ -');
  return sessionKey(c.var.profile, 'api', name);
}

function stream(
  c: Context<Env>,
  head: object,
  withUsage: boolean,
  play: (write: (text: string) => void) => Promise<TurnResult>,
): Response {
  return streamSSE(c, async (events) => {
    const send = (data: object): Promise<void> => events.writeSSE({ data: JSON.stringify(data) });
    const chunk = (rest: object): Promise<void> =>
      send({ ...head, object: 'chat.completion.chunk', ...rest });
    const delta = (change: object, finish: 'stop' | null = null): Promise<void> =>
      chunk({ choices: [{ index: 0, delta: change, finish_reason: finish }] });
    const pulse = setInterval(() => void events.write(': working\n\n'), KEEP_ALIVE_MS);
    try {
      await delta({ role: 'assistant', content: '' });
      const { usage } = await play((content) => void delta({ content }));
      await delta({}, 'stop');
      if (withUsage) await chunk({ choices: [], usage });
    } catch (error) {
      await send(errorBody(error));
    } finally {
      clearInterval(pulse);
    }
    await events.writeSSE({ data: '[DONE]' });
  });
}

export async function complete(host: GatewayContext, c: Context<Env>): Promise<Response> {
  const { profile } = c.var;
  const left = new AbortController();
  c.env.outgoing.once('close', () => left.abort());
  const request = await bodyOf(c, completionRequest);
  const { earlier, latest } = readMessages(request);
  const named = namedKey(c);
  const user = request.user ?? '';
  // Refuses before a chat is begun when the agent cannot run.
  requireRuntime(host, profile);
  const project = c.req.query('project');
  if (project !== undefined) readProject(host.board, project);

  const play = (write?: (text: string) => void): Promise<TurnResult> =>
    withLock(`${host.home} ${named ?? randomUUID()}`, async () => {
      if (left.signal.aborted) throw refuse(400, 'The client has gone.');
      const found = { key: named ?? digestOf(user, earlier), named: named !== undefined };
      const conversation = sessionFor(host.sessions.of(profile), found, earlier, latest);
      if (project !== undefined) enterProject(host, conversation, project);

      let streamed = '';
      const result = await playTurn(host, conversation, latest, left.signal, (words) => {
        streamed += words;
        write?.(words);
      });
      const seen = { role: 'assistant', text: (write ? streamed : result.reply).trim() } as const;
      if (!named && !left.signal.aborted)
        markDelivered(conversation, digestOf(user, [...earlier, latest, seen]));
      return result;
    });

  if (named) c.header('X-Troupe-Session-Key', named);
  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: profile };
  if (request.stream) return stream(c, head, request.stream_options?.include_usage === true, play);
  const { reply, usage } = await play();
  const choice = { index: 0, message: { role: 'assistant', content: reply }, finish_reason: 'stop' };
  return c.json({ ...head, object: 'chat.completion', choices: [choice], usage });
}
