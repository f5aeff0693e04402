import papa from 'papaparse';
import { expect, test } from 'vitest';
import { done, startTeam } from '#test/support/team.ts';

const usage = { inputTokens: 4000, outputTokens: 1000 };

test('usage is summed by agent and task, an unknown price stays unknown, and no cell is a formula', async () => {
  const team = await startTeam(
    ({ key }) => ({
      ...done(),
      usage: { ...usage, cachedTokens: 3000, cost: key === 'key-of-ada' ? 0.5 : undefined },
    }),
    { agents: ['ada', 'bob'] },
  );
  const title = '=HYPERLINK("x")\n1';
  await team.until(await team.create({ title }), 'done');
  await team.until(await team.create({ assignee: 'bob' }), 'done');

  const { total, rows } = await team.call('usage.report', { by: 'agent' });
  expect(total).toEqual({
    calls: 2,
    inputTokens: 8000,
    cachedTokens: 6000,
    outputTokens: 2000,
    cost: 0.5,
    unpricedCalls: 1,
  });
  expect(Object.fromEntries(rows.map(({ key, cost }) => [key, cost]))).toEqual({ ada: 0.5, bob: null });
  expect(await team.cli.text(['usage', '--by', 'task'])).toContain('$0.50 + unknown');
  const { data } = papa.parse(await team.cli.text(['usage', '--csv']), {
    header: true,
    skipEmptyLines: true,
  });
  expect(data).toMatchObject([
    { title: `'${title}`, cost: '0.5' },
    { title: 'A job', cost: '' },
  ]);
});
