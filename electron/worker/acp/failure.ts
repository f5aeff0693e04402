// From the error with which an agent answered to the end of its run.
import { type QuotaPool, RequestError } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { RunEnd } from '#shared/channel.ts';
import type { ModelFailure } from '#shared/model.ts';
import { phraseOf } from '#shared/refusal.ts';
import { shortened, squeezed } from '#shared/text.ts';
import { AgentLost, AUTH_REQUIRED } from './connect.ts';

const INTERNAL_ERROR = -32603;
const QUOTA_EXCEEDED = -32003;
const MAX_QUOTE = 300;
const MINUTE_MS = 60_000;

/** The protocol has codes for a sign-in and a quota only. The rest is told by the vendors' words or HTTP statuses. */
const WORDS: [ModelFailure['kind'], RegExp][] = [
  [
    'billing',
    /billing|credit balance|insufficient.(quota|balance|credit)|exceeded your current quota|usage.?limit|\b402\b/i,
  ],
  ['auth', /authenticat|unauthorized|api.key|not logged in|\b401\b/i],
  ['rate_limit', /rate.?limit|too many requests|\b429\b/i],
  ['outage', /overloaded|server.?error|unavailable|disconnected|connection|timed? ?out|\b5(0[0234]|29)\b/i],
];

const reset = z.object({ resetsAt: z.coerce.date() });

/** When the last of the spent quotas starts afresh, if that is known. */
export function resetOf(pools: QuotaPool[]): number | undefined {
  const times = pools
    .flatMap(({ meters }) => meters)
    .flatMap(({ status, resetsAt }) => (status === 'exceeded' && resetsAt ? Date.parse(resetsAt) : []));
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** Codex's report of its quotas may not have come with its error, whose words name the minute. */
function resetIn(said: string): number | undefined {
  const [, day = new Date().toDateString(), time] =
    /try again at (\w+ \d+\w\w, \d{4} )?(\d+:\d\d [AP]M)/i.exec(said) ?? [];
  const until = Date.parse(`${day.replace(/\w\w,/, ',')} ${time}`) + MINUTE_MS;
  return time && until > Date.now() ? until : undefined;
}

function failureOf({ code, message, data }: RequestError, label: string, quotaReset?: number): ModelFailure {
  const details = z.object({ details: z.string() }).safeParse(data).data?.details;
  const said = shortened(squeezed(details ?? message.replace(/^Internal error: /, '')), MAX_QUOTE);
  const until = reset.safeParse(data).data?.resetsAt.getTime() ?? quotaReset ?? resetIn(said);
  const wait = until === undefined ? undefined : { retryAfterMs: Math.max(0, until - Date.now()) };
  const [named = 'rejected'] =
    WORDS.find(([, words]) => words.test(`${code > 0 ? code : ''} ${message} ${JSON.stringify(data)}`)) ?? [];
  if (code === QUOTA_EXCEEDED || named === 'billing') {
    const spent = {
      en: `${label} has spent its quota or credit (${said}).`,
      zh: `${label} 的额度已用完（${said}）。`,
    };
    return wait
      ? { kind: 'rate_limit', spent: true, message: spent, ...wait }
      : { kind: 'billing', message: spent };
  }
  if (code === AUTH_REQUIRED || named === 'auth') {
    const en = `${label} is not signed in (${said}). Sign in from the agent's settings, or run: troupe runtime login`;
    return { kind: 'auth', message: { en, zh: `${label} 尚未登录（${said}）。请在智能体设置中登录。` } };
  }
  return {
    kind: named,
    message: { en: `${label} failed: ${said}`, zh: `${label} 出错了：${said}` },
    ...wait,
  };
}

const retry = z.object({
  codex: z.object({
    error: z.object({
      willRetry: z.literal(true),
      message: z.string(),
      additionalDetails: z.string().nullish(),
    }),
  }),
});

/** What Codex says of a failed model call that it will try again. */
export function retryIn(meta: unknown): string | undefined {
  const error = retry.safeParse(meta).data?.codex.error;
  return error?.additionalDetails ?? error?.message;
}

/** For an agent that is still waiting to try again, after its model said this. */
export function endOfWaiting(said: string, label: string, quotaReset?: number): RunEnd {
  const failure = failureOf(new RequestError(INTERNAL_ERROR, said), label, quotaReset);
  // It would not wait for what it took to be final.
  const isUnknown = failure.kind === 'rejected';
  return {
    kind: 'model_failed',
    failure: isUnknown ? { kind: 'outage', message: failure.message } : failure,
  };
}

export function endOf(error: unknown, label: string, quotaReset?: number): RunEnd {
  if (error instanceof RequestError)
    return { kind: 'model_failed', failure: failureOf(error, label, quotaReset) };
  return { kind: error instanceof AgentLost ? 'crashed' : 'failed', reason: phraseOf(error) };
}
