// When a server's refusal says what it wants instead, the request is sent again that way.
import type { ModelEndpoint } from '#shared/model.ts';
import type { Reply } from '#shared/session.ts';
import { attempt } from './attempt.ts';
import { complaintOf } from './complaint.ts';
import { requestTokens } from './estimate.ts';
import type { ModelRequest, ReplyOptions } from './model.ts';
import { isOverflow, roomForOutput, servedWindow } from './overflow.ts';
import { lessonOf, remember, tuned } from './quirks.ts';
import { repaired, repairFor, type Repairs } from './repairs.ts';

const MAX_CHANGES = 5;
const LEAST_USEFUL_OUTPUT = 1024;

/** One of a run's models. */
export interface Route {
  endpoint: ModelEndpoint;
  /** Its place among them. */
  position: number;
  repairs: Repairs;
}

export async function adaptingAttempt(
  { endpoint, position, repairs }: Route,
  request: ModelRequest,
  options: ReplyOptions,
): Promise<Reply> {
  let lowered: { maxTokens: number } | undefined;
  let refusesLimit = false;
  const size = options.size ?? { input: requestTokens(request) };
  for (let changes = 0; ; changes++) {
    const target = { ...tuned(endpoint), ...lowered };
    const grant = await options.budget.reserve(position, size);
    const isLimited = !refusesLimit && (grant.maxTokens ?? Infinity) < (target.maxTokens ?? Infinity);
    if (isLimited) target.maxTokens = grant.maxTokens;
    const messages = repaired(request.messages, repairs);
    try {
      return await attempt(target, { ...request, messages }, { ...grant, input: size.input }, options);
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
      // The budget's limit may be more than the model can write. Without it, the reply is still cut at the cap.
      else if (isLimited && /max_\w*tokens/.test(complaint.text)) refusesLimit = true;
      else throw error;
    }
  }
}
