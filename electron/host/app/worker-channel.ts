import { askForServer, askToSignIn } from '#host/capabilities/mcp/questions.ts';
import { mcpRoute } from '#host/capabilities/mcp/tools.ts';
import { deliverSkill } from '#host/capabilities/skills/deliver.ts';
import { storeTodos } from '#host/capabilities/todo/todos.ts';
import { addressPolicy, browserSpec } from '#host/capabilities/web/browser.ts';
import { readLogins, storeLogins } from '#host/capabilities/web/logins.ts';
import { searchEndpoint } from '#host/capabilities/web/search.ts';
import { showOutput } from '#host/runs/lifecycle/steps.ts';
import { recordProcesses } from '#host/runs/processes/processes.ts';
import { type Run, runInWorker } from '#host/runs/run.ts';
import { acpFunctions } from '#host/runs/runtimes/acp-steps.ts';
import { loopFunctions } from '#host/runs/runtimes/loop.ts';
import { readHanded } from '#host/work/tasks/handed.ts';
import { proxyUrlFor } from '#network/route.ts';
import type { HostFunctions } from '#shared/channel.ts';
import { answerOf } from '#shared/refusal.ts';
import type { Host } from './host.ts';

/** All that the worker with this scope may ask of the host. It is answered only about its own live runs. */
export function serveWorker(host: Host, scope: string): HostFunctions {
  const { profiles } = host;
  function runOf(session: string): Run {
    const run = runInWorker(host, scope, session);
    if (!run) throw new Error(`This worker has no live run of session ${session}.`);
    return run;
  }
  const profileOf = (session: string): string => runOf(session).conversation.profile;
  return {
    ...loopFunctions(scope),
    ...acpFunctions(host, runOf),
    storePlan: async (session, todos) => storeTodos(runOf(session).conversation, todos),
    searchEndpoint: async (session) => searchEndpoint(profiles, profileOf(session)),
    addressPolicy: async (session) => addressPolicy(profiles, profileOf(session)),
    browserSpec: async (session) => browserSpec(profiles, profileOf(session)),
    readLogins: async (session) => readLogins(profiles, profileOf(session)),
    storeLogins: async (session, changes) => storeLogins(profiles, profileOf(session), changes),
    mcpRoute: async (session, name, rejected) => mcpRoute(host, profileOf(session), name, rejected),
    mcpAsk: async (session, question, ms) => askForServer(host, runOf(session), question, ms),
    mcpAskSignIn: async (session, server, challenge) => askToSignIn(host, runOf(session), server, challenge),
    processes: (session, running) => recordProcesses(host, scope, session, running),
    showOutput(session, output) {
      const run = runInWorker(host, scope, session);
      if (run) showOutput(host, run, output);
    },
    readHanded: (session, path) => answerOf(() => readHanded(host, runOf(session), path)),
    proxyFor: (origin) => answerOf(() => proxyUrlFor(origin)),
    fetchSkill: (session, request) => answerOf(() => deliverSkill(profiles, profileOf(session), request)),
  };
}
