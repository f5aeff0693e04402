import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    // Tests wait for events; these limits only end one that hangs.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 45_000, interval: 25 } },
    maxWorkers: 2,
    // Node warns of each import of WebAssembly.
    execArgv: ['--disable-warning=ExperimentalWarning'],
  },
});
