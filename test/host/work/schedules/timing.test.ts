import { expect, test } from 'vitest';
import { readTiming, upcoming } from '#host/work/schedules/timing.ts';
import { fakeClock } from '#test/support/clock.ts';

const timesOf = (schedule: string, timezone: string, from: string) =>
  upcoming({ schedule, timezone }, Date.parse(from), 3).map((time) =>
    new Date(time).toISOString().slice(5, 16),
  );

test('a daily time keeps to the wall clock, and fires once on the days when the clocks change', () => {
  expect(timesOf('0 9 * * *', 'America/New_York', '2027-03-13')).toEqual([
    '03-13T14:00',
    '03-14T13:00',
    '03-15T13:00',
  ]);
  // 02:30 does not come on 28 March, and comes twice on 31 October.
  expect(timesOf('30 2 * * *', 'Europe/Berlin', '2027-03-27')).toEqual([
    '03-27T01:30',
    '03-28T01:00',
    '03-29T00:30',
  ]);
  expect(timesOf('30 2 * * *', 'Europe/Berlin', '2027-10-30')).toEqual([
    '10-30T00:30',
    '10-31T00:30',
    '11-01T01:30',
  ]);
});

test('an interval repeats, and an ISO time comes once, in its own offset or else the schedule’s zone', () => {
  expect(timesOf('every 90m', 'UTC', '2027-01-01')).toEqual(['01-01T01:30', '01-01T03:00', '01-01T04:30']);
  expect(timesOf('2027-01-05T09:00', 'Asia/Shanghai', '2027-01-01')).toEqual(['01-05T01:00']);
  expect(timesOf('2027-01-05T09:00:00+02:00', 'Asia/Shanghai', '2027-01-01')).toEqual(['01-05T07:00']);
});

test.each(['tomorrow at 10am', '明天上午十点'])('"%s" is on the next day of the schedule’s zone', (words) => {
  // One in the morning of 2 January there.
  fakeClock({ toFake: ['Date'], now: Date.parse('2027-01-01T17:00Z') });
  expect(readTiming(words, 'Asia/Shanghai').schedule).toBe('2027-01-03T02:00:00.000Z');
});

test.each([
  ['every 2 hours', 'every 2h'],
  ['Every 1 hour 30 minutes', 'every 90m'],
  ['every 2 weeks', 'every 14d'],
  ['每 2 小时', 'every 2h'],
  ['Every hour', '0 * * * *'],
  ['每小时', '0 * * * *'],
  ['every day at 9', '0 9 * * *'],
  ['daily at 12am', '0 0 * * *'],
  ['every day at noon', '0 12 * * *'],
  ['weekdays at 8:30', '30 8 * * 1-5'],
  ['every month on the 15th at 5pm', '0 17 15 * *'],
  ['每月一号上午9点', '0 9 1 * *'],
  ['every weekday at 5:15 pm', '15 17 * * 1-5'],
  ['Mondays at 9:00', '0 9 * * 1'],
  ['on tues and Saturday at 18', '0 18 * * 2,6'],
  ['每天 9:00', '0 9 * * *'],
  ['工作日下午3点半', '30 15 * * 1-5'],
  ['每星期一 9:00', '0 9 * * 1'],
  ['每周日晚上8点', '0 20 * * 0'],
  ['每天晚上12点', '0 0 * * *'],
  ['每天晚上0点', '0 0 * * *'],
  ['每天晚上1点半', '30 1 * * *'],
  ['每天９点', '0 9 * * *'],
  ['每隔两小时', 'every 2h'],
  ['工作日早上八点半', '30 8 * * 1-5'],
  ['每周二十点二十五分', '25 10 * * 2'],
  ['每周一、三晚上十一点零五分', '5 23 * * 1,3'],
])('"%s" is %s', (words, schedule) => {
  expect(timesOf(readTiming(words).schedule, 'UTC', '2027-01-01')).toEqual(
    timesOf(schedule, 'UTC', '2027-01-01'),
  );
});

test.each([
  ['every day at 25', 'UTC', 'is not a schedule'],
  ['every day at 13pm', 'UTC', 'is not a schedule'],
  ['every other day at 9', 'UTC', 'is not a schedule'],
  ['61 * * * *', 'UTC', 'Invalid value for minute'],
  ['soon', 'UTC', 'is not a schedule'],
  ['0 0 30 2 *', 'UTC', 'would never fire'],
  ['2020-01-01T00:00', 'UTC', 'would never fire'],
  ['every 99999999999d', 'UTC', 'too long a wait'],
  ['in 99999999999d', 'UTC', 'too long a wait'],
  ['@daily', 'Mars/Olympus', 'is not a time zone'],
])('"%s" in %s is refused', (schedule, zone, cause) => {
  expect(() => readTiming(schedule, zone)).toThrow(cause);
});
