import { expect, test } from 'vitest';
import { durationWords, formatDuration, parseDuration } from '#shared/duration.ts';

test.each(Object.entries({ '90': 90, '30m': 1800, ' 1H 30m ': 5400, '1.5h': 5400, '2d': 172_800 }))(
  '"%s" is %i seconds',
  (text, seconds) => {
    expect(parseDuration(text)).toBe(seconds);
    expect(parseDuration(formatDuration(seconds))).toBe(seconds);
  },
);

test.each(['', '0', 'soon', '-5m', '5 months', '1h30'])('"%s" is no length of time', (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test('a length of time has Chinese units in Chinese', () => {
  expect(durationWords(5400)).toEqual({ en: '1h30m', zh: '1 小时 30 分钟' });
});
