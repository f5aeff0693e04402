// A request for an answer, in whichever of OpenAI's formats it came: which chat it goes to, and its turn there.
import { randomUUID } from 'node:crypto';
import type { Context } from 'hono';
import { withLock } from '#host/base/utils/lock.ts';
import { nextSlice } from '#host/base/utils/slices.ts';
import { requireRuntime } from '#host/runs/runtime.ts';
import { readProject } from '#host/state/projects/projects.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { markDelivered } from '#host/state/sessions/queue.ts';
import { enterProject } from '#host/work/chat/send.ts';
import type { GatewayContext } from '../gateway.ts';
import { sessionKey } from '../routing.ts';
import { refuse } from './errors.ts';
import { type AskedFormat, readFormat } from './format.ts';
import type { Env } from './guards.ts';
import type { Said } from './messages.ts';
import { leaveOutTools, noToolsModel, wantsNoTools } from './no-tools.ts';
import { playOnce, unansweredChat } from './repeats.ts';
import { digestOf, sessionFor } from './session.ts';
import type { TurnResult } from './turn.ts';

export interface Asked {
  model?: string | null;
  user?: string | null;
  earlier: Said[];
  latest: Said;
  format?: AskedFormat | null;
  /** For a format whose clients can name an answer later. */
  keep?: (conversation: Conversation, answer: Said, isNamed: boolean) => void;
}

export interface Exchange {
  model: string;
  /** With `write` the answer is streamed, and is then all that the agent says in the turn. */
  play(this: void, write?: (text: string) => void): Promise<TurnResult>;
}

function namedKey(c: Context<Env>): string | undefined {
  const name = c.req.header('x-troupe-session');
  if (name === undefined) return undefined;
  if (!/^[\w.:@-]{1,200}$/.test(name))
    throw refuse(400, 'X-Troupe-Session is up to 200 letters, digits and . : @ _ -');
  return sessionKey(c.var.profile, 'api', name);
}

/** Refuses what it can before a chat or a stream is begun. */
export function openExchange(host: GatewayContext, c: Context<Env>, asked: Asked): Exchange {
  const { profile } = c.var;
  const { earlier, latest, keep } = asked;
  const format = readFormat(asked.format);
  const left = new AbortController();
  if (c.env.outgoing.closed) left.abort();
  c.env.outgoing.once('close', () => left.abort());
  const hasTools = !wantsNoTools(host, profile, asked);
  // A chat with tools is never the one that a request for none goes on with, nor the other way round.
  const named = hasTools ? namedKey(c) : undefined;
  const digest = (seen: Said[]): string =>
    `${digestOf(asked.user ?? '', seen)}${hasTools ? '' : ':no-tools'}`;
  requireRuntime(host, profile);
  const project = hasTools ? c.req.query('project') : undefined;
  if (project !== undefined) readProject(host.board, project);
  if (named) c.header('X-Troupe-Session-Key', named);

  async function answer(write?: (text: string) => void): Promise<TurnResult> {
    // Reading a long history, storing it and starting its run each take a while.
    await nextSlice();
    if (left.signal.aborted) throw refuse(400, 'The client has gone.');
    const history = host.sessions.of(profile);
    const request = `${named ?? ''}${digest([...earlier, latest])}:unanswered`;
    const cutOff = unansweredChat(history, request);
    const conversation =
      cutOff ??
      sessionFor(history, { key: named ?? digest(earlier), named: Boolean(named) }, earlier, latest);
    if (!hasTools) leaveOutTools(conversation);
    if (project !== undefined) enterProject(host, conversation, project);

    let streamed = '';
    const hear = (words: string): void => {
      streamed += words;
      write?.(words);
    };
    try {
      const result = await playOnce(
        host,
        conversation,
        request,
        cutOff ? 'again' : latest,
        format,
        left.signal,
        hear,
      );
      if (left.signal.aborted) return result;
      const seen = { role: 'assistant', text: (write ? streamed : result.reply).trim() } as const;
      if (!named) markDelivered(conversation, digest([...earlier, latest, seen]));
      keep?.(conversation, seen, Boolean(named));
      return write ? { ...result, reply: streamed } : result;
    } finally {
      if (!hasTools && !keep) await host.call('session.delete', { profile, session: conversation.session });
    }
  }

  return {
    model: hasTools ? profile : noToolsModel(profile),
    play: (write) => withLock(`${host.home} ${named ?? randomUUID()}`, () => answer(write)),
  };
}
