import { expect, test } from 'vitest';
import { gistOf } from '#shared/gist.ts';

test.each([
  ['## Done\nThe **`guide.md`** is [here](https://example.com).', 'Done The guide.md is here.'],
  ['Two:\n\n- first\n  - inner\n- second\n\n```sh\nnpm test\n```', 'Two: first inner second npm test'],
  [
    '~5 min & ~3 <b>runs</b> of my_long_name, 2 * 3 < 7',
    '~5 min & ~3 <b>runs</b> of my_long_name, 2 * 3 < 7',
  ],
])('the gist of %j has its words and none of its marks', (markdown, gist) => {
  expect(gistOf(markdown)).toBe(gist);
});
