import { test } from 'vitest';
import { compare, median, medians } from './support/figures.ts';
import { startGateway } from './support/home.ts';
import { byPeer, peersOn } from './support/peers.ts';
import { evaluate } from './support/runtime.ts';
import { STEPS, stepTimer } from './support/steps.ts';

/** In a runtime of its own, since a large process such as this one forks more slowly. */
const SPAWN_SHELLS = `
  const times = [];
  (function next(start = performance.now()) {
    if (times.length === ${STEPS}) return console.log(JSON.stringify(times));
    child_process.spawn('sh', ['-c', 'true']).on('close', () => next(void times.push(performance.now() - start)));
  })();`;

test('step', async () => {
  const { script, ofTask, ofPeer } = stepTimer();
  const team = await startGateway(script);
  const peers = peersOn(team.model.url);
  const times = await medians<string>(3, {
    floor: async () => median(JSON.parse((await evaluate(SPAWN_SHELLS)).stdout)),
    troupe: async () => median(await ofTask(team)),
    ...byPeer(peers, async (peer) => median(await ofPeer(peer))),
  });
  compare('One shell tool step, stored', times.troupe!, ['spawning sh -c true', times.floor!], 5);
  for (const { name } of peers)
    compare('', times.troupe!, [name, times[name]!], name === 'pi' ? 0.8 : undefined);
});
