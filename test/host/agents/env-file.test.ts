import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { editEnv, readEnv } from '#host/agents/secrets/env-file.ts';
import { temporaryFolder } from '#test/support/cli.ts';

function envFile(text: string): string {
  const file = join(temporaryFolder(), '.env');
  writeFileSync(file, text, { mode: 0o644 });
  return file;
}

test('a file with a BOM, CRLF, export, quotes and comments reads like a clean one, and is not rewritten', () => {
  const text = '\uFEFFFIRST=one\r\n# a note\r\nexport SECOND="two # 2" # why\r\n  THIRD = \'three\'\r\n';
  const file = envFile(text);
  expect(readEnv(file)).toEqual({ FIRST: 'one', SECOND: 'two # 2', THIRD: 'three' });
  expect(readFileSync(file, 'utf8')).toBe(text);
});

test('any value reads back as it was saved, and leaves its neighbours alone', () => {
  const file = envFile('');
  const piece = fc.constantFrom(
    '"',
    "'",
    '`',
    '\\',
    '\\n',
    '\n',
    '\r',
    '#',
    ' ',
    '=',
    '$&',
    'a',
    '密',
    '\u2028',
    'troupe-base64:',
    '\nB=',
  );
  const value = fc.string({ unit: piece, minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(value, value, (A, B) => {
      editEnv(file, { A, B });
      expect(readEnv(file)).toEqual({ A, B });
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('saving replaces every definition, keeps comments and line ends, and makes the file private', () => {
  const file = envFile(
    '# keys\r\nexport KEY=old # billing\r\nPEM="a\r\nKEY=inside\r\n"\r\nKEY=\'older\'\r\nLAST=1',
  );
  editEnv(file, { KEY: 'new#1', ADDED: 'x' });
  expect(readFileSync(file, 'utf8')).toBe(
    '# keys\r\nexport KEY=\'new#1\' # billing\r\nPEM="a\r\nKEY=inside\r\n"\r\nLAST=1\r\nADDED=x\r\n',
  );
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('removing a value of several lines removes all of them', () => {
  const file = envFile('PEM="a\nb"\nEMPTY=\nKEPT=1\n');
  editEnv(file, { PEM: null, EMPTY: null });
  expect(readFileSync(file, 'utf8')).toBe('KEPT=1\n');
});
