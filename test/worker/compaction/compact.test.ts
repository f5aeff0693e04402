import { expect, test } from 'vitest';
import type { ScriptedRequest, Turn } from '#host/edges/tour/scripted-model.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import type { Message } from '#shared/session.ts';
import {
  endpointAt,
  noCaps,
  prefix,
  readCall,
  refusal,
  serve,
  stored,
  user,
} from '#test/worker/models/bench.ts';
import { type Compactor, compactNow, replyWithinWindow } from '#worker/compaction/compact.ts';
import { openModel } from '#worker/models/index.ts';

const WINDOW = 8000;

const isSummary = ({ tools }: ScriptedRequest) => tools.length === 0;

/** A turn of about 500 tokens. */
const turn = (n: number) => stored({ calls: [readCall()] }, { text: `result ${n}: ${'word '.repeat(400)}` });
const turns = (count: number) => Array.from({ length: count }, (_, n) => turn(n));

/** A model that really refuses what does not fit its window, in the given words. */
async function limited(
  settings: Partial<ModelEndpoint>,
  overflow = 'Context size has been exceeded.',
  summary = 'Gist.',
) {
  const { url, requests } = await serve((request): Turn => {
    if (request.raw.length / 4 > WINDOW) return refusal(overflow);
    return isSummary(request) ? summary : { text: 'On we go.', reasoning: 'Hm.' };
  });
  const endpoint = endpointAt(url, settings);
  const compactor: Compactor = {
    prefix,
    model: openModel([endpoint]),
    contextLength: endpoint.contextLength,
    signal: new AbortController().signal,
    onProgress() {},
    budget: noCaps,
    storeSummary: async ({ text, ...reply }, cut) =>
      user(text, { origin: 'runtime', compaction: { ...reply, ...cut } }),
  };
  const last = () => requests.at(-1)!.messages;
  return { compactor, requests, last, ask: (history: Message[]) => replyWithinWindow(compactor, history) };
}

test('a conversation with room to spare is sent as it is', async () => {
  const { ask, requests } = await limited({ contextLength: WINDOW });
  await ask([user('The brief'), ...turns(8)]);
  expect(requests).toMatchObject([{ step: 8 }]);
});

test('near the window, the brief and the recent turns stay and the rest is summarised', async () => {
  const { ask, requests, last } = await limited({ contextLength: WINDOW });
  const history = [user('The brief'), ...turns(13)];
  await ask(history);

  const summarised = requests.filter(isSummary).map(({ raw }) => raw.match(/(?<=result )\d+/g));
  expect(summarised.flat().join()).toBe('0,1,2,3,4,5,6,7,8,9');
  expect(last()[0]!.text).toMatch(/^The brief\n[^]*Gist\.$/);
  expect(requests.at(-1)!.raw.match(/(?<=result )\d+/g)).toEqual(['10', '11', '12']);

  const before = requests.length;
  await ask(structuredClone(history));
  expect(requests.slice(before).map(({ raw }) => raw)).toEqual([requests[before - 1]!.raw]);
});

test.each(['Context size has been exceeded.', `maximum context length is ${WINDOW} tokens`])(
  'after "%s", a history many times the window is folded into one summary',
  async (words) => {
    const { ask, requests, last } = await limited({}, words);
    expect((await ask([user('The brief'), ...turns(60), user('And now?')])).text).toBe('On we go.');
    expect([last()[0]!.text, last().at(-1)!.text]).toEqual([
      expect.stringMatching(/^The brief\n/),
      'And now?',
    ]);
    expect(requests.findLast(isSummary)!.raw).toContain('[earlier summary] Gist.');
  },
);

test('one huge result is summarised away', async () => {
  const { ask, last } = await limited({ contextLength: WINDOW });
  await ask([user('The brief'), stored({ calls: [readCall()] }, { text: '很长的结果'.repeat(20_000) })]);
  expect(last().map(({ role }) => role)).toEqual(['user']);
});

test('a message that cannot fit is reported at once, and does not spoil the next', async () => {
  const { ask, requests, last } = await limited({ contextLength: WINDOW });
  const history = [user('word '.repeat(20_000))];
  await expect(ask(history)).rejects.toThrow('too long');
  expect(requests).toHaveLength(1);
  await ask([...history, user('Never mind.')]);
  expect(last().map(({ text }) => text)).toEqual([
    expect.stringMatching(/^The earlier.*\n\nGist\.\n\n---\n\nNever mind\.$/),
  ]);
});

test('an empty summary replaces nothing', async () => {
  const { ask } = await limited({ contextLength: WINDOW }, undefined, ' ');
  const history = [user('The brief'), ...turns(13)];
  await expect(ask(history)).rejects.toThrow('empty reply');
  expect(history).toHaveLength(14);
});

test('a kept turn loses the signature that vouched for what was cut', async () => {
  const { ask, compactor, requests } = await limited({ apiMode: 'anthropic_messages' });
  const history: Message[] = [user('The brief'), ...turns(2)];
  history.push(stored(await ask(history)));
  await compactNow(compactor, history);
  await ask([...history, user('More')]);
  expect(requests.at(-1)).toMatchObject({ step: 1, raw: expect.not.stringContaining('scripted-signature') });
});
