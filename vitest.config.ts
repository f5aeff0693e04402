import { defineConfig } from 'vitest/config';

/** These change what a process keeps for good: its certificates, its resolver, its keychain's answers. */
const ON_THEIR_OWN = ['test/network/*.test.ts', 'test/host/agents/keychain.test.ts'];
const VENDORS = 'test/runtimes/vendors/*.test.ts';
/** The other backends, the other programs, the crash tests, and git's rarer cases: a fifth of all the time. */
const SLOW = [
  'test/backends/{cloud,docker,singularity,ssh}.test.ts',
  'test/host/workspaces/{backends,ssh,worktree-changes}.test.ts',
  'test/host/workspaces/sandbox/{everyday,mirror}.test.ts',
  'test/host/work/merges/checkout.test.ts',
  'test/host/work/review/pull-request.test.ts',
  'test/host/work/*/soak.test.ts',
  'test/host/edges/gateway/adapters.test.ts',
  'test/host/edges/tour/tour.test.ts',
  'test/documents/tools.test.ts',
  'test/runtimes/backends.test.ts',
  'test/worker/browser/browser.test.ts',
];

export default defineConfig({
  test: {
    projects: [
      // Loading the host anew for each file would take a sixth of the whole run.
      {
        extends: true,
        test: {
          name: 'shared',
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: [...ON_THEIR_OWN, ...SLOW, VENDORS],
          isolate: false,
        },
      },
      { extends: true, test: { name: 'own', include: ON_THEIR_OWN } },
      { extends: true, test: { name: 'slow', include: SLOW, isolate: false } },
      { extends: true, test: { name: 'vendors', include: [VENDORS] } },
    ],
    // Tests wait for events; these limits only end one that hangs.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 45_000, interval: 25 } },
    // Each often waits for the disk, so two cores have room for three.
    maxWorkers: 3,
    setupFiles: ['test/support/no-spare.ts'],
    // Node warns of each import of WebAssembly.
    execArgv: ['--disable-warning=ExperimentalWarning'],
  },
});
