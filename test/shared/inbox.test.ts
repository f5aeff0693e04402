import { expect, test } from 'vitest';
import { choiceWords } from '#shared/inbox.ts';
import { verbatim } from '#shared/refusal.ts';

test('Troupe’s own choices are translated, and an agent’s or a server’s are not', () => {
  const asked = { phrase: verbatim('Book it?') };
  const shown = ['Decline', 'Reopen it', 'Vegetarian'].map((choice) => choiceWords(asked, choice).zh);
  expect(shown).toEqual(['拒绝', '重新打开它', 'Vegetarian']);
  expect(choiceWords({}, 'Decline').zh).toBe('Decline');
});
