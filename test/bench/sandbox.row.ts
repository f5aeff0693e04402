import { expect, test } from 'vitest';
import { calls, done, shell, UNCONFINED } from '#test/support/team.ts';
import { compare, limit, median, medians } from './support/figures.ts';
import { startGateway } from './support/home.ts';

const STEPS = 20;

test('sandbox', async () => {
  let gaps: number[] = [];
  let answered = 0;
  let finished = Promise.withResolvers<void>();
  const team = await startGateway(
    ({ step }) => {
      if (step > 0) gaps.push(performance.now() - answered);
      answered = performance.now();
      if (step < STEPS) return shell(`true ${step}`);
      if (step < 2 * STEPS) return calls('write_file', { path: `${step}.txt`, content: 'text' });
      if (step < 3 * STEPS) return calls('read_file', { path: `${step - STEPS}.txt` });
      finished.resolve();
      return done();
    },
    { agents: ['inside', 'outside'], config: { inside: 'terminal: { sandbox: true }', outside: UNCONFINED } },
  );

  const runs = { inside: [] as number[][], outside: [] as number[][] };
  const taskOf = (assignee: keyof typeof runs) => async () => {
    [gaps, finished] = [[], Promise.withResolvers()];
    const id = await team.create({ assignee });
    await finished.promise;
    await team.until(id, 'done');
    expect(gaps).toHaveLength(3 * STEPS);
    runs[assignee].push(gaps);
    return gaps[0]!;
  };
  const first = await medians(9, { inside: taskOf('inside'), outside: taskOf('outside') });
  const steps = (side: keyof typeof runs, from: number) =>
    median(runs[side].flatMap((all) => all.slice(from + 1, from + STEPS)));

  compare('A shell step in the sandbox', steps('inside', 0), ['outside it', steps('outside', 0)], 1.1);
  limit('What it adds to a run’s first command', first.inside - first.outside, 'ms', 30);
  compare('A write_file step', steps('inside', STEPS), ['outside it', steps('outside', STEPS)]);
  compare('A read_file step', steps('inside', 2 * STEPS), ['outside it', steps('outside', 2 * STEPS)]);
});
