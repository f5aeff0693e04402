// Runs against a real chat app when its tokens are set, each with TROUPE_LIVE_ before its name. It sends nothing.
import { expect, test } from 'vitest';
import { openAdapter } from '#host/edges/gateway/bots/platforms.ts';
import { PLATFORM_NAMES, PLATFORMS } from '#shared/gateway.ts';

for (const platform of PLATFORM_NAMES) {
  const tokens = PLATFORMS[platform].secrets.map((name) => process.env[`TROUPE_LIVE_${name}`] ?? '');

  test.runIf(tokens.every(Boolean))(`the real ${platform} accepts the bot and its connection`, async () => {
    const adapter = await openAdapter(platform, { tokens });
    const stop = new AbortController();
    const { promise: name, resolve: connected, reject } = Promise.withResolvers<string>();
    adapter
      .listen(
        { connected, receive: () => Promise.reject(new Error('Left for the real gateway.')) },
        stop.signal,
      )
      .catch(reject);
    expect(await name.finally(() => stop.abort())).toBe(await adapter.identify());
  });
}
