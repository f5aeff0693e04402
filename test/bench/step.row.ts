import { expect, test } from 'vitest';
import { agentOf, calls, done, shell } from '#test/support/team.ts';
import { compare, median, medians } from './support/figures.ts';
import { startGateway } from './support/home.ts';
import { piOn } from './support/pi.ts';
import { evaluate } from './support/runtime.ts';

const STEPS = 50;

/** In a runtime of its own, since a large process such as this one forks more slowly. */
const SPAWN_SHELLS = `
  const times = [];
  (function next(start = performance.now()) {
    if (times.length === ${STEPS}) return console.log(JSON.stringify(times));
    child_process.spawn('sh', ['-c', 'true']).on('close', () => next(void times.push(performance.now() - start)));
  })();`;

test('step', async () => {
  let gaps: number[] = [];
  let answered = 0;
  let finished = Promise.withResolvers<void>();
  const team = await startGateway((request) => {
    const isPi = agentOf(request) === 'pi';
    if (request.step > 0) gaps.push(performance.now() - answered);
    answered = performance.now();
    const command = `true ${request.step}`;
    if (request.step < STEPS) return isPi ? calls('bash', { command }) : shell(command);
    finished.resolve();
    return isPi ? 'Done.' : done();
  });

  const stepsOf = (work: () => Promise<unknown>) => async () => {
    [gaps, finished] = [[], Promise.withResolvers()];
    await work();
    expect(gaps).toHaveLength(STEPS);
    return median(gaps);
  };
  async function task(): Promise<void> {
    const id = await team.create();
    await finished.promise;
    await team.until(id, 'done');
  }

  const pi = piOn(team.model.url);
  const times = await medians<string>(3, {
    floor: async () => median(JSON.parse((await evaluate(SPAWN_SHELLS)).stdout)),
    troupe: stepsOf(task),
    ...(pi && { pi: stepsOf(pi) }),
  });
  compare('One shell tool step, stored', times.troupe!, ['spawning sh -c true', times.floor!], 5);
  if (pi) compare('', times.troupe!, ['pi', times.pi!]);
});
