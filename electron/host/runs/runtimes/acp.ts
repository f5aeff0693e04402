// The runtime of other vendors' agents: a program that speaks the Agent Client Protocol, driven by `worker/acp/run.ts`.
import { hash } from 'node:crypto';
import { launchOf } from '#host/agents/adapters/launch.ts';
import type { Run } from '#host/runs/run.ts';
import type { Runtime } from '#host/runs/runtime.ts';
import { lastMessage } from '#host/state/sessions/messages.ts';
import { machineName } from '#shared/backends.ts';
import { startInWorker } from './loop.ts';

/** The runs whose program has been asked to start, and has not been spoken to yet. */
export const starting = new WeakSet<Run>();

export const isStarting = (run: Run): boolean => starting.has(run);

export const acpRuntime: Runtime = {
  capabilities: { compacts: false },

  require(profiles, profile) {
    const { runtime, terminal } = profiles.settings(profile);
    const { command, env } = launchOf(profiles, profile, terminal.backend);
    const keys = Object.entries(env).filter(([name, value]) => value && /API_KEY$|_AUTH_TOKEN$/.test(name));
    const account = hash('sha256', JSON.stringify([runtime.name, command, machineName(terminal), keys]));
    return { account, models: [], isEstimated: keys.length === 0 };
  },

  start(setup, steps) {
    // The program keeps its own history. The worker only has to settle the last calls.
    const last = lastMessage(setup.conversation);
    return startInWorker(setup, steps, { history: last ? [last] : [], acp: true });
  },
};
