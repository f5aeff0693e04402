import { expect, test } from 'vitest';
import { parseDay } from '#shared/days.ts';

test.each([
  ['2027-1-4', '2027-01-04'],
  ['2027/01/04', '2027-01-04'],
  ['2027年1月4日', '2027-01-04'],
  ['2027-2-30', undefined],
  ['1/4/2027', undefined],
])('%s is the day %s', (typed, day) => {
  expect(parseDay(typed)).toBe(day);
});
