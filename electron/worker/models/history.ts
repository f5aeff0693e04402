// How stored turns are played back, in any wire format.
import { randomUUID } from 'node:crypto';
import type { ModelEndpoint } from '#shared/model.ts';
import type { AssistantMessage, Image, RequestedCall, ToolCall, ToolResult } from '#shared/session.ts';
import { isRecord, jsonOf } from './json.ts';

/** Stands in for a turn with nothing in it, which most APIs refuse. */
export const NO_REPLY = '(empty)';

export const dataUrl = ({ mediaType, data }: Image): string => `data:${mediaType};base64,${data}`;

/** A call's arguments as an object. One broken call in the history would otherwise fail every later request. */
export function argumentsOf(call: RequestedCall): object {
  const value = jsonOf(call.arguments);
  return isRecord(value) ? value : {};
}

/** Every API refuses a call without a result, and some refuse an empty one. */
export function resultOf({ result }: ToolCall): ToolResult {
  if (!result) return { text: 'This call did not finish.', isError: true };
  return result.text.trim() ? result : { ...result, text: '(no output)' };
}

/** Signed or encrypted reasoning is good only with the model that made it. */
export const isOwnTurn = (message: AssistantMessage, endpoint: ModelEndpoint): boolean =>
  message.provider === endpoint.provider && message.model === endpoint.model;

/** For the APIs that want a call's id plain and unique in the whole conversation, as another provider's may not be. */
export function portableId(message: AssistantMessage, position: number, endpoint: ModelEndpoint): string {
  return (isOwnTurn(message, endpoint) && message.calls[position]?.id) || `call_${message.id}_${position}`;
}

/** Gives each call an id of its own, and reads blank arguments as none, unless the output limit cut them off. */
export function settleCalls(calls: RequestedCall[], truncated: boolean): RequestedCall[] {
  return calls.map((call, position) => {
    const idIsUsable = call.id && calls.findIndex(({ id }) => id === call.id) === position;
    const blank = truncated && position === calls.length - 1 ? '{' : '{}';
    return {
      ...call,
      id: idIsUsable ? call.id : `call_${randomUUID().slice(0, 8)}`,
      arguments: call.arguments.trim() ? call.arguments : blank,
    };
  });
}
