import { expect, test } from 'vitest';
import { usualTopUp } from '#shared/budget.ts';

test.each([
  [5, 4.9, 5],
  [5, 5.2, 5],
  [1, 7.5, 7],
])('a cap of %d with %d spent is topped up by %d, which lets the work go on', (limit, spent, amount) => {
  expect(usualTopUp({ unit: 'cost', limit, spent })).toBe(amount);
});
