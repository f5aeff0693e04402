// When a server's refusal says what it wants instead, the request is sent again that way.
import type { ModelEndpoint } from '#shared/model.ts';
import type { Reply } from '#shared/session.ts';
import { attempt } from './attempt.ts';
import { complaintOf } from './complaint.ts';
import type { ModelRequest, ReplyOptions } from './model.ts';
import { isOverflow, roomForOutput, servedWindow } from './overflow.ts';
import { lessonOf, remember, tuned } from './quirks.ts';
import { repaired, repairFor, type Repairs } from './repairs.ts';

const MAX_CHANGES = 5;
const LEAST_USEFUL_OUTPUT = 1024;

export async function adaptingAttempt(
  endpoint: ModelEndpoint,
  request: ModelRequest,
  repairs: Repairs,
  options: ReplyOptions,
): Promise<Reply> {
  let lowered: { maxTokens: number } | undefined;
  for (let changes = 0; ; changes++) {
    const target = { ...tuned(endpoint), ...lowered };
    if (options.maxTokens) target.maxTokens = Math.min(options.maxTokens, target.maxTokens ?? Infinity);
    const messages = repaired(request.messages, repairs);
    try {
      return await attempt(target, { ...request, messages }, options);
    } catch (error) {
      const complaint = complaintOf(error);
      if (!complaint?.status || changes === MAX_CHANGES) throw error;
      if (isOverflow(complaint)) {
        const contextLength = servedWindow(complaint);
        if (contextLength) remember(endpoint, { contextLength });
        // The input may fit, and only the room set aside for the reply not.
        const room = roomForOutput(complaint) ?? 0;
        if (lowered || room < LEAST_USEFUL_OUTPUT) throw error;
        lowered = { maxTokens: room };
        continue;
      }
      if (![400, 404, 422].includes(complaint.status)) throw error;
      const lesson = lessonOf(complaint, target);
      const repair = lesson ? null : repairFor(complaint, messages);
      if (lesson) remember(endpoint, lesson);
      else if (repair) Object.assign(repairs, repair);
      else throw error;
    }
  }
}
