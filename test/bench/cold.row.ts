import { expect, test } from 'vitest';
import { makeHome } from '#test/support/team.ts';
import { compare, medians } from './support/figures.ts';
import { stopwatch } from './support/home.ts';
import { piOn } from './support/pi.ts';
import { bareRuntime } from './support/runtime.ts';

test('cold', async () => {
  const { script, untilRequest } = stopwatch(() => 'Hello.');
  const { cli, model } = await makeHome(script);
  const chat = async () => expect(await cli.text(['chat', '-q', 'Hello'])).toBe('Hello.\n');
  const pi = piOn(model.url);
  const times = await medians<string>(7, {
    floor: bareRuntime,
    troupe: () => untilRequest(chat),
    ...(pi && { pi: () => untilRequest(pi) }),
  });
  compare('Cold chat -q → first request', times.troupe!, ['the bare runtime', times.floor!], 4);
  if (pi) compare('', times.troupe!, ['pi', times.pi!], 1);
});
