// From the error with which an agent answered to the end of its run.
import { RequestError } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { RunEnd } from '#shared/channel.ts';
import type { ModelFailure } from '#shared/model.ts';
import { phraseOf } from '#shared/refusal.ts';
import { shortened, squeezed } from '#shared/text.ts';
import { AgentLost, AUTH_REQUIRED } from './connect.ts';

const QUOTA_EXCEEDED = -32003;
const MAX_QUOTE = 300;

/** The protocol has codes for a sign-in and a quota only. The rest is told by the vendors' own words. */
const WORDS: [ModelFailure['kind'], RegExp][] = [
  ['billing', /billing|credit balance|insufficient.(quota|balance|credit)|usage.?limit|\b402\b/i],
  ['auth', /authenticat|unauthorized|api.key|not logged in|\b401\b/i],
  ['rate_limit', /rate.?limit|too many requests|\b429\b/i],
  ['outage', /overloaded|server.?error|unavailable|disconnected|connection|timed? ?out|\b5(0[0234]|29)\b/i],
];

const reset = z.object({ resetsAt: z.coerce.date() });

function failureOf({ code, message, data }: RequestError, label: string): ModelFailure {
  const details = z.object({ details: z.string() }).safeParse(data).data?.details;
  const said = shortened(squeezed(details ?? message.replace(/^Internal error: /, '')), MAX_QUOTE);
  const until = reset.safeParse(data).data?.resetsAt.getTime();
  const wait = until === undefined ? undefined : { retryAfterMs: Math.max(0, until - Date.now()) };
  const [named = 'rejected'] =
    WORDS.find(([, words]) => words.test(`${message} ${JSON.stringify(data)}`)) ?? [];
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

export function endOf(error: unknown, label: string): RunEnd {
  if (error instanceof RequestError) return { kind: 'model_failed', failure: failureOf(error, label) };
  return { kind: error instanceof AgentLost ? 'crashed' : 'failed', reason: phraseOf(error) };
}
