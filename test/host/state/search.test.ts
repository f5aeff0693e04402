import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '#host/base/storage/database.ts';
import { historySchema } from '#host/state/databases/history-schema.ts';
import { finishCall } from '#host/state/sessions/calls.ts';
import type { History } from '#host/state/sessions/histories.ts';
import { appendReply, appendUser } from '#host/state/sessions/messages.ts';
import { searchHistory } from '#host/state/sessions/search.ts';
import { createSession, deleteSession } from '#host/state/sessions/sessions.ts';
import { calls, lastText, startTeam } from '#test/support/team.ts';

/** One chat for each entry: its title and what the person said. */
function historyOf(chats: Record<string, string>) {
  const history: History = {
    profile: 'ada',
    db: openDatabase(':memory:', historySchema),
    announce() {},
    mask: (value) => value,
  };
  onTestFinished(() => history.db.close());
  const conversations = Object.entries(chats).map(([title, text]) => {
    const conversation = createSession(history, { title, source: 'chat', task: null });
    appendUser(conversation, { text, origin: 'person' });
    return conversation;
  });
  const hits = (query: string) => searchHistory(history, { query, limit: 10 });
  return { conversations, hits, titles: (query: string) => hits(query).map(({ title }) => title) };
}

test.each([
  ['缓存', ['A']],
  ['存', ['A', 'B']],
  ['缓存失效', ['A']],
  ['存缓', []],
  ['图片 构建', ['A']],
  ['webpack', ['A']],
  ['用Webpack', ['A']],
  ['キャッシュ', ['C']],
  ['cafe', ['D']],
  ['migrat', ['D']],
  ['ＳＱＬ', ['D']],
  ['"slow migration"', ['D']],
  ['"migration slow"', []],
  ['db/schema.sql', ['D']],
  ['slow 缓存', []],
  ['***', []],
])('"%s" finds %j', (query, found) => {
  const { titles } = historyOf({
    A: '我们用Webpack构建，图片缓存失效了。',
    B: '请缓慢地保存文件',
    C: '画像のキャッシュを消す',
    D: 'The café has a slow migration in db/schema.sql',
  });
  expect(titles(query).sort()).toEqual(found);
});

test('no query is a syntax error, and any word that was said is found again', () => {
  const signs = fc.string({
    unit: fc.constantFrom(...'"*^:(){}-+ \0\\[.中é'.split(''), 'OR', 'NOT', 'NEAR'),
  });
  fc.assert(
    fc.property(signs, fc.stringMatching(/^[a-z缓存图片]{1,6}$/), (noise, word) => {
      const { titles } = historyOf({ '…': `${noise} ${word} ${noise}` });
      titles(noise);
      expect(titles(word)).toEqual(['…']);
    }),
    { seed: 5, numRuns: 60 },
  );
});

test('a title comes before what was said, and that before what a tool printed; a deleted chat is gone', () => {
  const { conversations, hits, titles } = historyOf({
    Printed: 'Look around',
    Said: `${'Padding. '.repeat(40)}The walrus is here.`,
    'Walrus plans': 'Nothing of it',
    Other: 'One',
    Another: 'Two',
  });
  const [printed, said] = conversations;
  const call = { id: 'c', name: 'terminal', arguments: '{}' };
  const reply = { text: '', reasoning: '', calls: [call], provider: 'p', model: 'm', usage: null };
  const { id } = appendReply(printed!, reply, () => 'ls');
  finishCall(printed!, { message: id, position: 0 }, { text: `${'file '.repeat(80)}walrus.txt` });

  expect(hits('walrus')).toMatchObject([
    { title: 'Walrus plans', message: null },
    { title: 'Said', snippet: expect.stringMatching(/^….{20,40}walrus is here\.$/) },
    { title: 'Printed', message: id },
  ]);
  deleteSession(said!);
  expect(titles('walrus')).toEqual(['Walrus plans', 'Printed']);
});

test('a title is found in either case, in any script', () => {
  const { titles } = historyOf({ 'Élan, Привет и 缓存失效': '…', Other: '…' });
  for (const query of ['élan', 'ПРИВЕТ', '缓存', '"élan привет"']) expect(titles(query)).toHaveLength(1);
});

test('an old match is found behind thousands of newer ones in one chat', () => {
  const { conversations, titles } = historyOf({ Old: 'walrus', Long: 'Hello' });
  for (let said = 0; said < 2100; said++) appendUser(conversations[1]!, { text: 'walrus', origin: 'person' });
  expect(titles('walrus')).toEqual(['Long', 'Old']);
});

test('what was said long ago still comes before thousands of newer lines that tools printed', () => {
  const busy = Array.from({ length: 12 }, (_, index) => [`Busy ${index}`, 'Hello']);
  const { conversations, titles } = historyOf({ Old: 'walrus', ...Object.fromEntries(busy) });
  const call = { id: 'c', name: 'terminal', arguments: '{}' };
  const reply = { text: '', reasoning: '', calls: [call], provider: 'p', model: 'm', usage: null };
  for (let printed = 0; printed < 2100; printed++) {
    const conversation = conversations[1 + (printed % busy.length)]!;
    const { id } = appendReply(conversation, reply, () => 'ls');
    finishCall(conversation, { message: id, position: 0 }, { text: 'walrus.txt' });
  }
  expect(titles('walrus')[0]).toBe('Old');
});

test('an agent finds what a summary has replaced in its own chat', async () => {
  const { call, chat } = await startTeam((request) => {
    const said = lastText(request);
    if (said === 'Recall') return calls('session_search', { query: 'walrus' });
    return request.messages.at(-1)!.role === 'tool' ? said : 'Noted.';
  });
  const at = { profile: 'ada', session: (await chat('Hello')).session.id };
  await chat('The walrus is called Otto', at);
  await call('chat.compact', at);
  expect((await chat('Recall', at)).reply).toContain('message 3: The walrus is called Otto');
});

test('an agent finds and reads its own past chats, and not a teammate’s or the one it is in', async () => {
  const { chat } = await startTeam(
    (request) => {
      const said = lastText(request);
      if (request.step > 0) return said;
      return said.startsWith('{') ? calls('session_search', said) : 'Noted.';
    },
    { agents: ['ada', 'bob'] },
  );
  const { session } = await chat('发布定在周五');
  const search = async (args: object, profile = 'ada') =>
    (await chat(JSON.stringify(args), { profile })).reply;

  expect(await search({ query: '周五 下雨' })).toMatch(
    new RegExp(`^${session.id} .*\n  message 1: 发布定在周五$`),
  );
  expect(await search({ session: session.id, message: 1 })).toContain('[2] assistant: Noted.');
  expect(await search({})).toContain(session.id);
  expect(await search({ query: '周五' }, 'bob')).toContain('Nothing matches');
  expect(await search({ session: session.id }, 'bob')).toContain('has no session');
});
