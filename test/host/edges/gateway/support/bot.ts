// A team whose default agent has a bot on a stand-in chat app.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import type { HostClient } from '#shared/api/index.ts';
import type { Platform } from '#shared/gateway.ts';
import { makeHome } from '#test/support/team.ts';
import type { Saying, Sent, Service } from './service.ts';

export async function homeWithBot(platform: Platform, service: Service, script: Script, config = '') {
  onTestFinished(() => service.close());
  const home = await makeHome(script, {
    agents: ['ada', 'bo'],
    config: { default: `platforms: { ${platform}: { base_url: "${service.baseUrl}" } }\n${config}` },
  });
  for (const [name, value] of Object.entries(service.secrets))
    appendFileSync(join(home.home, '.env'), `${name}=${value}\n`);

  let read = 0;
  /** The bot's next message. */
  async function next(): Promise<Sent> {
    await expect.poll(() => service.sent.length).toBeGreaterThan(read);
    return service.sent[read++]!;
  }
  function ask(text: string, saying?: Saying): Promise<Sent> {
    service.say(text, saying);
    return next();
  }
  const codeFor = async (saying?: Saying) =>
    /gateway pair (\w{8})/.exec((await ask('Hello', saying)).text)![1]!;
  return { ...home, next, ask, codeFor };
}

export const botsOf = async ({ call }: Pick<HostClient, 'call'>) => (await call('gateway.status', {})).bots;

export const connected = (team: Pick<HostClient, 'call'>) =>
  expect.poll(() => botsOf(team)).toMatchObject([{ state: 'connected' }]);

/** With the owner paired. */
export async function teamWithBot(...args: Parameters<typeof homeWithBot>) {
  const home = await homeWithBot(...args);
  const team = await home.attach();
  await connected(team);
  await team.call('gateway.pair', { code: await home.codeFor() });
  expect((await home.next()).text).toContain('You are paired');
  return { ...home, ...team };
}
