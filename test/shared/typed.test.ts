import { expect, test } from 'vitest';
import { typedNumber } from '#shared/typed.ts';

test.each([
  ['memory.memory_char_limit', '３０００', 3000],
  ['budget.daily_cost', '＄1，000。5', 1000.5],
  ['budget.daily_tokens', '５０万', 500_000],
  ['terminal.timeout', '２ｍ', 120],
])('%s reads %s, as a Chinese input method gives it', (key, typed, number) => {
  expect(typedNumber(key, typed)).toBe(number);
});
