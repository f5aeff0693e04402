import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { open } from '#host/edges/gateway/bots/slack.ts';
import { split } from '#host/edges/gateway/bots/split.ts';

const { render } = open({ tokens: [] });

test('any reply is cut into parts that fit, with no letter lost and no character broken', () => {
  const piece = fc.constantFrom(
    'word',
    ' ',
    '\n',
    '\n\n',
    '\n```js\n',
    '\n```\n',
    '<&>',
    '字',
    '👩‍👩‍👧',
    '**',
    '\n- ',
    'x'.repeat(150),
  );
  const letters = (text: string) => text.replaceAll(/\s|`+(js)?/g, '');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 120, size: 'max' }), (pieces) => {
      const text = `Start ${pieces.join('')}`;
      const parts = split(text, { limit: 100, render });
      for (const part of parts)
        expect([render(part).length <= 100, part.isWellFormed()]).toEqual([true, true]);
      expect(letters(parts.join('\n'))).toBe(letters(text));
    }),
    { seed: 8, numRuns: 60 },
  );
});

test('a link cannot become a mention, and lists and tables stay readable', () => {
  expect(render('[all](!channel) <@U1>')).toBe('all (!channel) &lt;@U1&gt;');
  expect(render('# Plan\n\n2. One\n   - `a<b`\n3. Two\n\n| a |\n|---|\n| 1 |')).toBe(
    '*Plan*\n\n2. One\n    • `a&lt;b`\n3. Two\n\n```\n| a |\n|---|\n| 1 |\n```',
  );
});
