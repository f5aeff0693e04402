import { readFileSync } from 'node:fs';
import { test } from 'vitest';
import { compare, medians } from './support/figures.ts';
import { startGateway } from './support/home.ts';
import { STEPS, stepTimer } from './support/steps.ts';

/** The time that a process's main thread has had on a processor. */
const threadMs = (pid: number): number =>
  Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0]) / 1e6;

/** Resolves to a measure of the host's cost of a step, in a home of so many agents. */
async function homeOf(size: number) {
  const { script, ofTask } = stepTimer();
  let readings: number[] = [];
  const agents = Array.from({ length: size }, (_, n) => `agent-number-${n}`);
  const team = await startGateway((request) => (readings.push(threadMs(team.pid)), script(request)), {
    agents,
  });
  return async () => {
    readings = [];
    await ofTask(team);
    // From the second request, since the first command also has the workspace recorded.
    return (readings.at(-1)! - readings[1]!) / (STEPS - 1);
  };
}

test('agents', async () => {
  const { one, many } = await medians(5, { one: await homeOf(1), many: await homeOf(200) });
  compare('The host’s cost of a step with 200 agents', many, ['one agent', one], 1.2);
});
