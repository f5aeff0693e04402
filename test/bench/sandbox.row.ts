import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { calls, done, shell, UNCONFINED } from '#test/support/team.ts';
import { compare, limit, median, medians } from './support/figures.ts';
import { startGateway } from './support/home.ts';

const STEPS = 20;
/** As in `handoff`. No real model gives its first answer sooner. */
const FIRST_ANSWER_MS = 500;

test('sandbox', async () => {
  let gaps: number[] = [];
  let answered = 0;
  let thinking = 0;
  let finished = Promise.withResolvers<void>();
  const team = await startGateway(
    async ({ step }) => {
      if (step > 0) gaps.push(performance.now() - answered);
      else await sleep(thinking);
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
  const taskOf = (assignee: keyof typeof runs, ms: number) => async () => {
    thinking = ms;
    [gaps, finished] = [[], Promise.withResolvers()];
    const id = await team.create({ assignee });
    await finished.promise;
    await team.until(id, 'done');
    expect(gaps).toHaveLength(3 * STEPS);
    runs[assignee].push(gaps);
    return gaps[0]!;
  };
  const first = await medians(5, {
    inside: taskOf('inside', FIRST_ANSWER_MS),
    outside: taskOf('outside', FIRST_ANSWER_MS),
    insideAtOnce: taskOf('inside', 0),
    outsideAtOnce: taskOf('outside', 0),
  });
  const steps = (side: keyof typeof runs, from: number) =>
    median(runs[side].flatMap((all) => all.slice(from + 1, from + STEPS)));

  compare('A shell step in the sandbox', steps('inside', 0), ['outside it', steps('outside', 0)], 1.1);
  limit('What it adds to a run’s first command', first.inside - first.outside, 'ms', 30);
  compare('A first command, from a model that answers at once', first.insideAtOnce, [
    'outside it',
    first.outsideAtOnce,
  ]);
  compare('A write_file step', steps('inside', STEPS), ['outside it', steps('outside', STEPS)]);
  compare('A read_file step', steps('inside', 2 * STEPS), ['outside it', steps('outside', 2 * STEPS)]);
});
