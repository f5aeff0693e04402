import { expect, test } from 'vitest';
import { clipped, commandWords, shortened, titleOf } from '#shared/text.ts';

test('a cut inside a character drops the whole character', () => {
  expect(clipped('a😀b', 2)).toBe('a');
  expect(clipped('a😀b', 3)).toBe('a😀');
  expect(shortened('a 😀b', 3)).toBe('a…');
});

test('a title is the first line, with an ellipsis only when that is too long', () => {
  expect(titleOf('Plan the trip\r\nto Kyoto')).toBe('Plan the trip');
  expect(titleOf('Plan the trip', 9)).toBe('Plan the…');
});

test.each([
  [' npx -y  @acme/notes --in="My notes" ', ['npx', '-y', '@acme/notes', '--in=My notes']],
  ['"/opt/My Agent/run" --acp', ['/opt/My Agent/run', '--acp']],
  ['/opt/My Agent/run', ['/opt/My Agent/run']],
  ['C:\\Program Files\\run.exe', ['C:\\Program Files\\run.exe']],
])('%s is read as a program and its arguments', (typed, words) => {
  expect(commandWords(typed)).toEqual(words);
});
