// The search services. The person chose their addresses, so the guard does not apply: SearXNG is usually local.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseHTML } from 'linkedom';
import { z } from 'zod';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import { SEARCH_SERVICES, type SearchEndpoint, type SearchHit, type SearchService } from '#shared/web.ts';
import { clipEnd } from '../tools/clip.ts';
import { causeOf } from './cause.ts';

const TIMEOUT_MS = 30_000;
const SNIPPET_CHARACTERS = 600;
/** Brave's smallest plan takes one query a second, and a model often sends several at once. */
const RETRIES = 4;
const LONGEST_WAIT_SECONDS = 5;

interface Protocol {
  request(query: string, limit: number, key: string): { path: string; init?: RequestInit };
  hits: z.ZodType<SearchHit[]>;
  /** What a status means at this service. */
  statuses: Record<number, Phrase>;
}

const words = z.string().catch('');
const results = z.array(
  z
    .object({ title: words, url: words, content: words })
    .transform(({ content, ...hit }) => ({ ...hit, snippet: content })),
);
const withoutMarkup = (html: string): string =>
  parseHTML(`<div>${html}</div>`).document.firstChild?.textContent ?? '';

const BAD_KEY = { en: 'Check the key.', zh: '请检查密钥。' };
const PLAN_SPENT = { en: "The plan's limit is reached.", zh: '已达到套餐的用量上限。' };

const PROTOCOLS: Record<SearchService, Protocol> = {
  searxng: {
    request: (q) => ({ path: `/search?${new URLSearchParams({ q, format: 'json' }).toString()}` }),
    hits: z.object({ results }).transform((answer) => answer.results),
    statuses: {
      403: {
        en: 'Add json to search.formats in its settings.yml.',
        zh: '请在它的 settings.yml 中把 json 加入 search.formats。',
      },
    },
  },
  brave: {
    request: (q, limit, key) => ({
      path: `/res/v1/web/search?${new URLSearchParams({ q, count: String(limit) }).toString()}`,
      init: { headers: { accept: 'application/json', 'x-subscription-token': key } },
    }),
    // With no hits it leaves `web` out.
    hits: z
      .object({
        web: z
          .object({ results: z.array(z.object({ title: words, url: words, description: words })) })
          .optional(),
      })
      .transform(({ web }) =>
        (web?.results ?? []).map(({ title, url, description }) => ({
          title: withoutMarkup(title),
          url,
          snippet: withoutMarkup(description),
        })),
      ),
    statuses: {
      401: BAD_KEY,
      402: PLAN_SPENT,
      422: { en: 'The key is wrong, or the query is too long.', zh: '密钥有误，或搜索词太长。' },
    },
  },
  tavily: {
    request: (query, limit, key) => ({
      path: '/search',
      init: {
        method: 'POST',
        headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
        body: JSON.stringify({ query, max_results: limit }),
      },
    }),
    hits: z.object({ results }).transform((answer) => answer.results),
    statuses: { 401: BAD_KEY, 432: PLAN_SPENT, 433: PLAN_SPENT },
  },
};

const TOO_MANY = { en: 'Too many searches; try again later.', zh: '搜索过于频繁，请稍后再试。' };
const MOVED = { en: 'It has moved; check its address.', zh: '地址已变更，请检查。' };

async function send(
  url: string,
  init: RequestInit,
  signal: AbortSignal,
  retries = RETRIES,
): Promise<Response> {
  // A redirect would carry the key to an address that it was not set for.
  const response = await fetch(url, { ...init, signal, redirect: 'manual' });
  if (response.ok) return response;
  await response.body?.cancel();
  const seconds = Number(response.headers.get('retry-after') ?? 1);
  if (response.status !== 429 || retries === 0 || !(seconds <= LONGEST_WAIT_SECONDS)) return response;
  await sleep(seconds * 1000, undefined, { signal });
  return send(url, init, signal, retries - 1);
}

export async function search(
  { service, url, key }: SearchEndpoint,
  query: string,
  limit: number,
  stop?: AbortSignal,
): Promise<SearchHit[]> {
  const { label } = SEARCH_SERVICES[service];
  const protocol = PROTOCOLS[service];
  // The error of a header that cannot be sent would quote it.
  if (/[^ -~]/.test(key)) {
    throw new Refusal(
      `The key for ${label} holds a character that no key has. Enter it again.`,
      `${label} 的密钥含有无效字符，请重新输入。`,
    );
  }
  const { path, init = {} } = protocol.request(query, limit, key);
  const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(stop ? [stop] : [])]);
  const response = await send(url.replace(/(\/search)?\/*$/, '') + path, init, signal).catch(
    (error: unknown) => {
      throw new Refusal(
        `Cannot reach ${label}: ${causeOf(error).en}.`,
        `无法连接 ${label}：${causeOf(error).zh}。`,
      );
    },
  );

  const { ok, status } = response;
  if (!ok) {
    const advice = status < 400 ? MOVED : { 429: TOO_MANY, ...protocol.statuses }[status];
    throw new Refusal(
      `${label} answered ${status}. ${advice?.en ?? ''}`.trim(),
      `${label} 返回了 ${status}。${advice?.zh ?? ''}`,
    );
  }
  const { data } = protocol.hits.safeParse(await response.json().catch(() => null));
  if (!data) {
    throw new Refusal(
      `${label} did not answer with search results. Check its address.`,
      `${label} 返回的不是搜索结果，请检查地址。`,
    );
  }
  return data.slice(0, limit).map((hit) => ({ ...hit, snippet: clipEnd(hit.snippet, SNIPPET_CHARACTERS) }));
}
