import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrange } from '#renderer/board/graph/arrange.ts';

test('every item gets a place of its own, to the right of all that it waits for', () => {
  const parentLists = fc.array(fc.uniqueArray(fc.nat(20), { maxLength: 3 }), { maxLength: 20 });
  fc.assert(
    fc.property(parentLists, (lists) => {
      const items = lists
        .map((parents, index) => ({
          id: `${index}`,
          parents: parents.map((parent) => (parent < index ? `${parent}` : `filtered out ${parent}`)),
        }))
        .reverse();
      const places = arrange(items);
      expect(new Set([...places.values()].map(({ column, row }) => `${column}/${row}`)).size).toBe(
        items.length,
      );
      for (const { id, parents } of items) {
        for (const parent of parents)
          expect(places.get(id)!.column).toBeGreaterThan(places.get(parent)?.column ?? -1);
      }
    }),
    { seed: 7 },
  );
});

test('a chain of twenty thousand lies in one row', () => {
  const chain = Array.from({ length: 20_000 }, (_, index) => ({ id: `${index}`, parents: [`${index - 1}`] }));
  expect(arrange(chain).get('19999')).toEqual({ column: 19_999, row: 0 });
});
