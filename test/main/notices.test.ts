import { expect, test } from 'vitest';
import { type Notice, wordBurst } from '#main/notices.ts';

const english = (en: string): string => en;
const notice = (kind: Notice['kind'], title: string, detail = ''): Notice => ({
  kind,
  title,
  detail,
  route: { screen: 'board', task: title },
});

test('one notice names its task on one line, and leads to it', () => {
  expect(wordBurst([notice('failed', 'Deploy', 'No\nroute\u0007 to host')], english)).toEqual({
    title: 'Failed: Deploy',
    body: 'No route to host',
    route: { screen: 'board', task: 'Deploy' },
  });
});

test('a burst is one notification that names its tasks, the urgent ones first', () => {
  const done = ['a', 'b', 'c', 'd', 'e', 'f'].map((title) => notice('done', title));
  expect(wordBurst([...done, notice('waiting', 'g')], english)).toEqual({
    title: '1 waiting for you · 6 done',
    body: 'Needs you: g\nDone: a\nDone: b\nDone: c\nDone: d\nand 2 more',
    route: { screen: 'inbox' },
  });
});

test('a long title is cut between characters', () => {
  const { title } = wordBurst([notice('done', '😀'.repeat(100))], (_, zh) => zh);
  expect(title).toBe(`已完成：${'😀'.repeat(79)}…`);
});
