import { expect, test } from 'vitest';
import { conformance } from './conformance.ts';
import { cannotRun, codex, vendorsHome } from './vendors.ts';

conformance(codex);

test.skipIf(cannotRun(codex))(
  'a usage limit waits for the reset that Codex gives beside its error',
  async () => {
    const reset = Math.floor(Date.now() / 1000) + 7200;
    const headers = {
      'x-codex-primary-used-percent': '100',
      'x-codex-primary-window-minutes': '300',
      'x-codex-primary-reset-at': `${reset}`,
    };
    const body = { error: { type: 'usage_limit_reached', resets_at: reset } };
    const team = await (await vendorsHome(() => ({ status: 429, headers, body }), { ada: codex })).attach();
    const id = await team.create();
    await expect.poll(async () => (await team.show(id)).runs[0]?.outcome).toBeTruthy();
    expect((await team.until(id, 'ready')).task.waiting).toMatchObject({
      until: expect.closeTo(reset * 1000, -4),
    });
  },
);
