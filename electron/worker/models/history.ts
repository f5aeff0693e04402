// How stored turns are played back, in any wire format.
import { randomUUID } from 'node:crypto';
import type { ModelEndpoint } from '#shared/model.ts';
import type { AssistantMessage, RequestedCall, ToolCall, ToolResult } from '#shared/session.ts';

/** A call's arguments as an object. One broken call in the history would otherwise fail every later request. */
export function argumentsOf(call: RequestedCall): object {
  try {
    const value: unknown = JSON.parse(call.arguments);
    return value && typeof value === 'object' && !Array.isArray(value) ? value : {};
  } catch {
    return {};
  }
}

/** Every API refuses a call without a result, and some refuse an empty one. */
export function resultOf({ result }: ToolCall): ToolResult {
  if (!result) return { text: 'This call did not finish.', isError: true };
  return result.text ? result : { ...result, text: '(no output)' };
}

/** Signed or encrypted reasoning is good only with the model that made it. */
export const isOwnTurn = (message: AssistantMessage, endpoint: ModelEndpoint): boolean =>
  message.provider === endpoint.provider && message.model === endpoint.model;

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
