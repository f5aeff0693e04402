import { expect, test } from 'vitest';
import { withoutTokens } from '#host/workspaces/sandbox/person.ts';

test.each([
  ['registry=https://r.example/\n//r.example/:_authToken=abc\n', 'registry=https://r.example/\n'],
  [
    '[global]\r\nindex-url = https://me:abc@r.example/simple\r\n',
    '[global]\r\nindex-url = https://r.example/simple\r\n',
  ],
  ['npmScopes:\n  a:\n    npmAuthToken: abc\n', 'npmScopes:\n  a:\n'],
  ['<server><id>a</id><password>\n abc\n</password></server>', '<server><id>a</id></server>'],
])('%j keeps its addresses and loses its token', (text, clean) => {
  expect(withoutTokens(text)).toBe(clean);
});
