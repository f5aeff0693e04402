import { expect, test } from 'vitest';
import { makeHome } from '#test/support/team.ts';
import { compare, medians } from './support/figures.ts';
import { stopwatch } from './support/home.ts';
import { byPeer, peersOn } from './support/peers.ts';
import { bareRuntime } from './support/runtime.ts';

test('cold', async () => {
  const { script, untilRequest } = stopwatch(() => 'Hello.');
  const { cli, model } = await makeHome(script);
  const chat = async () => expect(await cli.text(['chat', '-q', 'Hello'])).toBe('Hello.\n');
  const peers = peersOn(model.url);
  const times = await medians<string>(7, {
    floor: bareRuntime,
    troupe: () => untilRequest(chat),
    ...byPeer(peers, ({ run }) => untilRequest(run)),
  });
  compare('Cold chat -q → first request', times.troupe!, ['the bare runtime', times.floor!], 2.5);
  for (const { name } of peers) compare('', times.troupe!, [name, times[name]!]);
});
