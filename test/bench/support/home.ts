// A home whose host is the built product in a process of its own, as a person would run it.
import { expect } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { makeHome } from '#test/support/team.ts';

export type Home = Awaited<ReturnType<typeof makeHome>>;

export async function startGateway(...options: Parameters<typeof makeHome>) {
  const home = await makeHome(...options);
  const { child, output } = home.cli.start(['gateway', 'run']);
  await expect.poll(() => output.stdout + output.stderr).not.toBe('');
  return { ...home, ...(await home.attach('command')), pid: child.pid! };
}

/** A script that can tell how long its next request was in coming. */
export function stopwatch(script: Script) {
  let arrival = Promise.withResolvers<number>();
  const timedScript: Script = (request) => {
    arrival.resolve(performance.now());
    return script(request);
  };
  async function untilRequest(work: () => Promise<unknown>): Promise<number> {
    arrival = Promise.withResolvers();
    const start = performance.now();
    const [arrived] = await Promise.all([arrival.promise, work()]);
    return arrived - start;
  }
  return { script: timedScript, untilRequest };
}
