import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fileReader } from '#host/base/files/text-file.ts';
import { temporaryFolder } from '#test/support/cli.ts';

test('a file is parsed once for each text, and no edit is missed, however soon or late it comes', () => {
  const file = join(temporaryFolder(), 'config.yaml');
  const parse = vi.fn((text: string) => text.toUpperCase());
  const read = fileReader(parse);
  for (const text of ['a', 'b', 'c']) {
    writeFileSync(file, text);
    expect(read(file)).toBe(text.toUpperCase());
  }

  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => void vi.useRealTimers());
  expect([read(file), read(file), parse.mock.calls.length]).toEqual(['C', 'C', 3]);
  writeFileSync(file, 'later');
  expect(read(file)).toBe('LATER');
  rmSync(file);
  expect(read(file)).toBe('');
});
