// When a server's refusal says what it wants instead, the request is sent again that way.
import type { ModelEndpoint, Usage } from '#shared/model.ts';
import type { Message, Reply } from '#shared/session.ts';
import { attempt } from './attempt.ts';
import { complaintOf } from './complaint.ts';
import { requestTokens } from './estimate.ts';
import { learnWindow } from './local.ts';
import type { ModelRequest, ReplyOptions } from './model.ts';
import { isOverflow, roomForOutput, servedWindow } from './overflow.ts';
import { lessonOf, remember, tuned, type TunedEndpoint } from './quirks.ts';
import { refusedTool, repaired, repairFor, type Repairs, withoutTools } from './repairs.ts';
import { WireFault } from './wire.ts';

const MAX_CHANGES = 5;
const MAX_NUDGES = 2;
const LEAST_USEFUL_OUTPUT = 1024;

/** The same request tends to get the same empty reply. This one is sent with it, and not stored. */
const NUDGE: Message = {
  role: 'user',
  origin: 'runtime',
  text: 'Your last reply was empty. Go on: call a tool, or answer in words.',
  id: 0,
  createdAt: 0,
};

/** What a request may fill of the window of a server that would cut it, since its size is only an estimate. */
const SAFE_SHARE = 0.95;
const LEAST_WINDOW = 2000;

/** One of a run's models. */
export interface Route {
  endpoint: ModelEndpoint;
  /** Its place among them. */
  position: number;
  repairs: Repairs;
}

/** Throws when the server would drop a part of so large a request, or has done so. */
function refuseTruncated(
  { truncates, servedWindow: window }: TunedEndpoint,
  size: number,
  usage?: Usage | null,
): void {
  if (!truncates) return;
  if (window && size > window * SAFE_SHARE) throw new WireFault('truncated', String(window));
  // Where it does not say what its window is, only its count of the input gives that away.
  const read = usage?.inputTokens ?? 0;
  if (!window && read >= LEAST_WINDOW && read < size * 0.6) throw new WireFault('truncated', String(read));
}

/** The reply with the model's window, which a local server can tell now that the model is loaded. */
async function withWindow(
  endpoint: ModelEndpoint,
  reply: Reply,
  size: number,
  options: ReplyOptions,
): Promise<Reply> {
  await learnWindow(endpoint);
  const target = tuned(endpoint);
  try {
    refuseTruncated(target, size, reply.usage);
  } catch (error) {
    await options.budget.abandon(reply.usage);
    throw error;
  }
  return { ...reply, usage: reply.usage && { ...reply.usage, contextWindow: target.contextLength } };
}

export async function adaptingAttempt(
  { endpoint, position, repairs }: Route,
  request: ModelRequest,
  options: ReplyOptions,
): Promise<Reply> {
  let lowered: { maxTokens: number } | undefined;
  let refusesLimit = false;
  let nudges = 0;
  const size = options.size ?? { input: requestTokens(request) };
  const known = new Set(repairs.tools);
  for (let changes = 0; ;) {
    // The person may have raised the window since it was last asked for.
    if (size.input > (tuned(endpoint).servedWindow ?? Infinity) * SAFE_SHARE) await learnWindow(endpoint);
    const target = { ...tuned(endpoint), ...lowered };
    refuseTruncated(target, size.input);
    const grant = await options.budget.reserve(position, size);
    const isLimited = !refusesLimit && (grant.maxTokens ?? Infinity) < (target.maxTokens ?? Infinity);
    if (isLimited) target.maxTokens = grant.maxTokens;
    const messages = [...repaired(request.messages, repairs), ...(nudges > 0 ? [NUDGE] : [])];
    const prefix = withoutTools(request.prefix, repairs.tools, target);
    try {
      const reply = await attempt(target, { prefix, messages }, { ...grant, input: size.input }, options);
      const leftOut = [...repairs.tools.difference(known)];
      return {
        ...(await withWindow(endpoint, reply, size.input, options)),
        ...(leftOut.length > 0 && { leftOut }),
      };
    } catch (error) {
      if (error instanceof WireFault && error.kind === 'empty' && ++nudges <= MAX_NUDGES) {
        options.onProgress({
          kind: 'retry',
          reason: { en: 'The reply was empty.', zh: '回复是空的。' },
          waitMs: 0,
        });
        continue;
      }
      const complaint = complaintOf(error);
      if (!complaint || changes === MAX_CHANGES) throw error;
      if (isOverflow(complaint)) {
        const contextLength = servedWindow(complaint);
        if (contextLength) remember(endpoint, { contextLength });
        // The input may fit, and only the room set aside for the reply not.
        const room = roomForOutput(complaint) ?? 0;
        if (lowered || room < LEAST_USEFUL_OUTPUT) throw error;
        lowered = { maxTokens: room };
        continue;
      }
      // A local server reports what a model's template objects to as an error of its own, even inside a 200.
      const isRefusal = [400, 402, 404, 422].includes(complaint.status ?? 0);
      if (!isRefusal && !/roles must alternate|call ids/i.test(complaint.text)) throw error;
      const lesson = lessonOf(complaint, target);
      const tool = lesson ? null : refusedTool(complaint, prefix.tools);
      if (tool) {
        repairs.tools.add(tool);
        continue;
      }
      changes += 1;
      const repair = lesson ? null : repairFor(complaint, messages);
      if (lesson) remember(endpoint, lesson);
      else if (repair) Object.assign(repairs, repair);
      // The budget's limit may be more than the model can write. Without it, the reply is still cut at the cap.
      else if (isLimited && /max_\w*tokens/.test(complaint.text)) refusesLimit = true;
      else throw error;
    }
  }
}
