// Puts streamed tool calls together. Servers get `index` and `id` wrong in every way that they can.
import type { RequestedCall } from '#shared/session.ts';
import { jsonOf } from '../json.ts';

export interface CallDelta {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | object | null };
  /** Gemini's signature for the reasoning that led to the call. */
  extra_content?: object;
}

export interface OpenCall {
  index: number | undefined;
  call: RequestedCall;
}

const isWhole = (json: string): boolean => jsonOf(json) !== undefined;

function continued(open: OpenCall[], { id, index, function: part }: CallDelta): RequestedCall | undefined {
  const atIndex = open.filter((entry) => index === undefined || entry.index === index);
  if (id) return atIndex.findLast(({ call }) => call.id === id)?.call;
  const call = (atIndex.at(-1) ?? (part?.name ? undefined : open.at(-1)))?.call;
  if (!call?.name || !part?.name) return call;
  // With neither id nor index to go by, a name starts a call, unless it only repeats that of one in progress.
  const isRepeat = part.name === call.name && !(part.arguments && isWhole(call.arguments));
  return isRepeat ? call : undefined;
}

export function addCallDelta(open: OpenCall[], delta: CallDelta): void {
  let call = continued(open, delta);
  if (!call) {
    call = { id: delta.id ?? '', name: '', arguments: '' };
    open.push({ index: delta.index, call });
  }
  call.name ||= delta.function?.name ?? '';
  const given = delta.function?.arguments ?? '';
  const piece = typeof given === 'string' ? given : JSON.stringify(given);
  if (piece !== call.arguments || !isWhole(piece)) call.arguments += piece;
  if (delta.extra_content) call.replay = delta.extra_content;
}
