// Launches the real app on a temporary home. Everything is closed and removed when the test ends.
import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, test as base, type ElectronApplication, type Page } from '@playwright/test';
import { type Script, type ScriptedModel, startScriptedModel } from '#host/edges/tour/scripted-model.ts';
import type { HostClient } from '#shared/api/index.ts';
import type { DesktopMethod, DesktopParams, DesktopResult } from '#shared/desktop.ts';
import { unwrap } from '#shared/refusal.ts';
import { ensureRuntime, windowFlags } from '../../../build/runtime.js';
import { root } from '../../../build/script.js';

export { expect } from '@playwright/test';

export interface LaunchOptions {
  /** What the model answers. */
  script?: Script;
  /** Starter agents to make on the scripted model. Null leaves the app at its first run. */
  team?: string[] | null;
  /** A packaged app's executable, to start in place of the checkout. */
  packaged?: string;
  args?: string[];
  env?: Record<string, string>;
}

export interface Troupe {
  app: ElectronApplication;
  /** The main window. */
  page: Page;
  home: string;
  model: ScriptedModel;
  /** The host's API, by way of any open window. */
  call: HostClient['call'];
  desktop<Name extends DesktopMethod>(
    this: void,
    name: Name,
    params: DesktopParams<Name>,
  ): Promise<DesktopResult<Name>>;
  /** The executable, arguments and environment that started it. */
  command: { executablePath: string; args: string[]; env: Record<string, string> };
}

interface Fixtures {
  /** A temporary folder. The home is `home` inside it. */
  folder: string;
  /** A second launch in one test finds the same home, team and model. */
  launch(options?: LaunchOptions): Promise<Troupe>;
}

const STARTERS = ['lead', 'researcher', 'writer', 'reviewer', 'coder'];

function environment(folder: string): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/_API_KEY$|^ELECTRON_RUN_AS_NODE$/.test(name),
  );
  return {
    ...(Object.fromEntries(inherited) as Record<string, string>),
    TROUPE_HOME: join(folder, 'home'),
    XDG_CONFIG_HOME: join(folder, 'config'),
    TROUPE_LOCAL_SERVERS: '',
    TERM: 'xterm',
    LANGUAGE: 'en_US',
  };
}

async function makeFolder() {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'troupe-e2e-')));
  await mkdir(join(folder, 'home'));
  return folder;
}

const removeFolder = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 5 });

function launcher(folder: string) {
  const apps: ElectronApplication[] = [];
  let model: ScriptedModel | undefined;

  const launch: Fixtures['launch'] = async ({
    script = () => 'Hello.',
    team = STARTERS,
    args = [],
    env,
    packaged,
  } = {}) => {
    model ??= await startScriptedModel(script);
    const executablePath = packaged ?? ensureRuntime({ quiet: true });
    const command = {
      executablePath,
      args: [...windowFlags(executablePath), ...(packaged ? [] : [root]), ...args],
      env: { ...environment(folder), ...env },
    };
    // A null colour scheme leaves the theme to the app.
    const app = await _electron.launch({ ...command, cwd: folder, colorScheme: null });
    apps.push(app);
    const page = await app.firstWindow();
    await page.waitForFunction(() => 'troupe' in window);

    const over = (channel: string) => async (name: string, params: unknown) =>
      unwrap<never>(
        await (app.windows()[0] ?? page).evaluate(
          (request) =>
            Reflect.get(window, 'troupe')
              .call(...request)
              .then(JSON.parse),
          [channel, name, params],
        ),
      );
    const troupe: Troupe = {
      app,
      page,
      model,
      command,
      home: join(folder, 'home'),
      call: over('host'),
      desktop: over('desktop'),
    };
    if (team && (await troupe.call('setup.state', {})).needed) {
      const connection = { provider: 'custom', baseUrl: model.url, key: { from: 'none' } } as const;
      await troupe.call('setup.finish', { connection, model: 'scripted', team });
      await page.getByRole('navigation').first().waitFor();
    }
    return troupe;
  };

  async function close() {
    for (const app of apps) await app.close();
    await model?.close();
  }
  return { launch, close };
}

export const test = base.extend<Fixtures>({
  async folder({}, provide) {
    const folder = await makeFolder();
    await provide(folder);
    await removeFolder(folder);
  },

  async launch({ folder }, provide) {
    const { launch, close } = launcher(folder);
    await provide(launch);
    await close();
  },
});

/** One app for all the short tests of a file or a `describe`. After a failure the rest get a new one. */
export function sharedApp(options?: LaunchOptions): () => Troupe & { folder: string } {
  let shared: Troupe & { folder: string };
  let close: () => Promise<void>;
  test.beforeAll(async () => {
    const folder = await makeFolder();
    const made = launcher(folder);
    close = () => made.close().then(() => removeFolder(folder));
    shared = { ...(await made.launch(options)), folder };
  });
  test.afterAll(() => close());
  return () => shared;
}
