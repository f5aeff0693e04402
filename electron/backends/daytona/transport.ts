import { Daytona, DaytonaConflictError, DaytonaNotFoundError, type Sandbox } from '@daytonaio/sdk';
import axios from 'axios';
import { routeSdkRequests } from '#network/agents.ts';
import type { BackendSpec } from '#shared/backend.ts';
import { noSandbox, requireSecret } from '../cloud/account.ts';
import { IDLE_MINUTES, leased } from '../cloud/lease.ts';
import { redialled } from '../redial.ts';
import { sandboxName } from '../sandbox-name.ts';
import type { Transport } from '../transport.ts';
import { ptyChannel, ptyTerminal } from './channel.ts';

/** The first sandbox from an image waits for that image to be built. */
const START_SECONDS = 600;

export function daytonaTransport(spec: BackendSpec): Transport {
  const { settings } = spec;
  // The SDK's HTTP client would go by the environment alone.
  axios.defaults.proxy = false;
  routeSdkRequests();
  const daytona = new Daytona({
    apiKey: requireSecret(spec, 'DAYTONA_API_KEY'),
    apiUrl: settings.daytona_api_url,
    target: settings.daytona_target,
  });
  const { daytona_image: image, container_cpu: cpu, container_memory: memory } = settings;
  const lasting = settings.container_persistent;
  // Daytona counts in whole cores and gigabytes.
  const resources = { cpu: cpu && Math.ceil(cpu), memory: memory && Math.ceil(memory / 1024) };
  // A lasting sandbox holds the agent's files, so only another image makes it another.
  const name = sandboxName(spec, lasting, image);

  const find = (): Promise<Sandbox | undefined> =>
    daytona.get(name).catch((error: unknown) => {
      if (error instanceof DaytonaNotFoundError) return undefined;
      throw error;
    });

  const create = (): Promise<Sandbox> =>
    daytona
      .create(
        {
          name,
          image,
          resources,
          labels: { 'troupe.profile': spec.owner.profile },
          autoStopInterval: IDLE_MINUTES,
          ephemeral: !lasting,
        },
        { timeout: START_SECONDS },
      )
      .catch((error: unknown) => {
        if (error instanceof DaytonaConflictError) return daytona.get(name);
        throw error;
      });

  async function started(): Promise<Sandbox> {
    const sandbox = (await find()) ?? (await create());
    if (sandbox.state === 'stopping') await sandbox.waitUntilStopped(START_SECONDS);
    if (isAsleep(sandbox)) await sandbox.start(START_SECONDS);
    await sandbox.waitUntilStarted(START_SECONDS);
    return sandbox;
  }

  const remote = redialled(() => started().catch(noSandbox('Daytona')));
  const transport: Transport = {
    exec: (script) => remote.use((sandbox) => ptyChannel(sandbox, script)),
    openTerminal: (script, size) => remote.use((sandbox) => ptyTerminal(sandbox, script, size)),
    async prepare(onProgress) {
      onProgress({ en: 'Starting a sandbox on Daytona', zh: '正在启动 Daytona 沙盒' });
      await remote.use(async () => {});
    },
    async isUp() {
      const sandbox = await find();
      return sandbox !== undefined && !isAsleep(sandbox);
    },
    close: () => daytona[Symbol.asyncDispose](),
  };
  // A command that runs without a word would not count as activity.
  return leased(transport, {
    scope: spec.scope,
    onRenew: () => remote.use((sandbox) => sandbox.refreshActivity()),
  });
}

const isAsleep = ({ state }: Sandbox): boolean =>
  state === 'stopped' || state === 'archiving' || state === 'archived';
