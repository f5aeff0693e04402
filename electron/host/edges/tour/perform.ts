// Puts a script's turn on the wire.
import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault, ScriptedRequest, Speech, Turn } from './script.ts';
import { FAULT_POINT, type Pieces, type ServedWire } from './wires/wire.ts';

/** Chinese has no spaces, and a word of it is about two characters. */
const WORD = /\p{Script=Han}{1,2}|[^\s\p{Script=Han}]+\s?|\s/gu;

const tokensIn = (text: string): number => Math.ceil(text.length / 4);

function piecesOf(speech: Speech, request: ScriptedRequest): Pieces {
  const split = (text = ''): string[] => (speech.pace ? (text.match(WORD) ?? []) : [text]).filter(Boolean);
  const calls = (speech.calls ?? []).map(({ name, args }) => {
    const json = typeof args === 'string' ? args : JSON.stringify(args);
    // Halved between characters, since half a surrogate pair is not text.
    const characters = Array.from(json);
    const halves = [characters.splice(0, characters.length / 2).join(''), characters.join('')];
    return { id: `call_${randomUUID().slice(0, 8)}`, name, arguments: halves };
  });
  if (speech.fault) calls.at(-1)?.arguments.pop();
  return {
    model: request.model,
    reasoning: split(speech.reasoning),
    text: split(speech.text),
    calls,
    usage: {
      inputTokens: tokensIn(request.raw),
      cachedTokens: 0,
      outputTokens: tokensIn(JSON.stringify([speech.reasoning, speech.text, speech.calls])),
      ...speech.usage,
    },
  };
}

function frame(event: unknown): string {
  if (typeof event === 'string') return event;
  const { type } = event as { type?: string };
  return `${type ? `event: ${type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}

async function stream(
  response: ServerResponse,
  events: Iterable<unknown>,
  { pace, fault }: { pace?: number; fault?: Fault },
): Promise<void> {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  for (const event of events) {
    if (response.destroyed) return;
    if (event === FAULT_POINT) {
      if (fault) break;
      continue;
    }
    response.write(frame(event));
    if (pace) await sleep(pace);
  }
  if (fault === 'reset') response.write(':\n\n', () => response.destroy());
  else if (fault !== 'hang') response.end();
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

export async function perform(
  turn: Turn,
  wire: ServedWire,
  request: ScriptedRequest,
  response: ServerResponse,
): Promise<void> {
  if (typeof turn === 'string') return perform({ text: turn }, wire, request, response);
  if ('chunks' in turn) return stream(response, turn.chunks, turn);
  if (!('status' in turn)) return stream(response, wire.write(piecesOf(turn, request)), turn);
  const body = turn.body ?? { error: { message: `Scripted status ${turn.status}.` } };
  sendJson(response, turn.status, body, turn.headers);
}
