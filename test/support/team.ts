// A real home, host and workers, with a scripted model in place of a provider.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { connect } from '#host/app/link/connect.ts';
import { type Script, startScriptedModel } from '#host/edges/tour/scripted-model.ts';
import type { HostEvent } from '#shared/api/events.ts';
import type { Role } from '#shared/api/home.ts';
import type { Params } from '#shared/api/index.ts';
import type { Status } from '#shared/board.ts';
import { commandLine, WORKER } from './cli.ts';

export * from './turns.ts';

/** For an agent whose script does something risky on purpose. */
export const NO_APPROVALS = 'approvals: { mode: off }';

/** For commands that tell the test their process ids, and for the approvals of a run that has no sandbox. */
export const UNCONFINED = 'terminal: { sandbox: false }';

/** For a sandboxed agent that leaves its traces in a folder of the test's. */
export const mayWrite = (folder: string) => `terminal: { writable: [${JSON.stringify(folder)}] }`;

interface HomeOptions {
  /** Besides `default`. Each has the key `key-of-NAME` and the persona `I am NAME.` */
  agents?: string[];
  /** YAML added to the config.yaml of the named profiles. */
  config?: Record<string, string>;
}

/** A home on disk that nothing has opened yet. `attach` opens it from this process, and `cli` from others. */
export async function makeHome(script: Script, { agents = ['ada'], config = {} }: HomeOptions = {}) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  const cli = commandLine();
  const { home } = cli;
  const folderOf = (name: string) => (name === 'default' ? home : join(home, 'profiles', name));
  for (const name of ['default', ...agents]) {
    mkdirSync(folderOf(name), { recursive: true });
    const block = `model: { provider: custom, default: scripted, base_url: "${model.url}", api_key: "\${MODEL_KEY}" }`;
    writeFileSync(join(folderOf(name), 'config.yaml'), `${block}\n${config[name] ?? ''}\n`);
    writeFileSync(join(folderOf(name), '.env'), `MODEL_KEY=key-of-${name}\n`);
    writeFileSync(join(folderOf(name), 'SOUL.md'), `I am ${name}.\n`);
  }

  async function attach(role: Role = 'app') {
    const client = await connect({ home, role, workerEntry: WORKER });
    onTestFinished(() => client.close({ now: true }));
    const events: HostEvent[] = [];
    client.on((event) => events.push(event));
    const { call } = client;
    const show = (id: string) => call('task.show', { id });
    return {
      call,
      events,
      show,
      close: () => client.close({ now: true }),
      /** Returns the new task's id. It goes to the first agent unless another is named. */
      create: async (fields: Partial<Params<'task.create'>> = {}) =>
        (await call('task.create', { title: 'A job', assignee: agents[0], ...fields })).id,
      /** Waits for the status and, unless that is `running`, for the task's processes to have ended. */
      async until(id: string, status: Status) {
        await expect
          .poll(async () => {
            const { task, runs } = await show(id);
            return {
              status: task.status,
              open: runs.some(({ endedAt }) => endedAt === null),
              waiting: task.waiting,
            };
          })
          .toEqual({
            status,
            open: status === 'running',
            waiting: expect.toBeOneOf([null, expect.anything()]),
          });
        return show(id);
      },
      /** Sends a message and waits for the turn to end. */
      async chat(
        text: string,
        { profile = agents[0] ?? 'default', session }: { profile?: string; session?: string } = {},
      ) {
        const { id } = await call('chat.send', { profile, session, text });
        return call('chat.wait', { profile, session: id });
      },
    };
  }

  /** Like `create`, through `troupe kanban create` with these options. */
  const createByCommand = async (...options: string[]) =>
    (await cli.json<{ id: string }>(['kanban', 'create', 'Job', '--assignee', agents[0]!, ...options])).id;

  return { home, folderOf, cli, createByCommand, model, requests: model.requests, attach };
}

/** A home whose host is this process, working the board. */
export async function startTeam(script: Script, options?: HomeOptions) {
  const home = await makeHome(script, options);
  return { ...home, ...(await home.attach()) };
}
