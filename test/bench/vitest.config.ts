import { defineConfig } from 'vitest/config';

// Vitest lends the rows its fixtures and its choice of files by name. A missed target is reported, and fails nothing.
export default defineConfig({
  test: {
    include: ['test/bench/*.row.ts'],
    fileParallelism: false,
    disableConsoleIntercept: true,
    reporters: [['default', { summary: false }]],
    testTimeout: 300_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 100 } },
  },
});
