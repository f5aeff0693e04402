import { join } from 'node:path';
import { onPath } from '#backends/local/environment.ts';
import { installAdapter } from '#host/agents/adapters/install.ts';
import { adapterFolder, findAdapter, isFound, programIn } from '#host/agents/adapters/locate.ts';
import type { Handlers } from '#host/base/handlers.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { testRuntime } from '#host/runs/runtimes/probe.ts';
import type { runtimeApi, RuntimeOffer } from '#shared/api/runtimes.ts';
import type { Phrase } from '#shared/refusal.ts';
import { type Launch, PRESET_NAMES, type PresetName, PRESETS } from '#shared/runtimes.ts';
import { trying } from './trying.ts';

interface Installation {
  doing: Phrase;
  stop: AbortController;
  done: Promise<void>;
}

/** Adapters belong to the computer and not to a home, so this is the process's. */
const installations = new Map<PresetName, Installation>();

function offerOf(name: PresetName): RuntimeOffer {
  const { label, version, terms } = PRESETS[name];
  const path = findAdapter(name) ?? null;
  return {
    name,
    label,
    found: isFound(name),
    version,
    path,
    installing: installations.get(name)?.doing ?? null,
    terms,
  };
}

function beginInstalling(host: EdgesContext, name: PresetName): Installation {
  const stop = new AbortController();
  const installation: Installation = {
    doing: { en: 'Starting the download…', zh: '正在开始下载…' },
    stop,
    done: installAdapter(name, stop.signal, show).finally(() => {
      installations.delete(name);
      host.emit({ type: 'runtime.progress', name, doing: null });
      // Tasks may have been waiting for it.
      host.profiles.changed();
    }),
  };
  function show(doing: Phrase): void {
    installation.doing = doing;
    host.emit({ type: 'runtime.progress', name, doing });
  }
  installations.set(name, installation);
  show(installation.doing);
  return installation;
}

export const runtimeHandlers: Handlers<typeof runtimeApi, EdgesContext> = {
  'runtime.list': () => PRESET_NAMES.map(offerOf),
  async 'runtime.install'(host, { name, again }) {
    if (again || !programIn(adapterFolder(name), name))
      await (installations.get(name) ?? beginInstalling(host, name)).done;
    return offerOf(name);
  },
  async 'runtime.cancelInstall'(_, { name }) {
    const installation = installations.get(name);
    installation?.stop.abort();
    await Promise.allSettled([installation?.done]);
  },
  'runtime.test': (host, { profile, name }) =>
    testRuntime({ ...host, profiles: trying(host.profiles, profile, name) }, profile),
  'runtime.mcpCommand'({ home }): Launch {
    const [troupe, args] = [onPath('troupe'), ['mcp', 'serve']];
    // The built host lies beside the built command.
    const own = { command: process.execPath, args: [join(import.meta.dirname, 'cli.js'), ...args] };
    return troupe
      ? { command: troupe, args, env: { TROUPE_HOME: home } }
      : { ...own, env: { TROUPE_HOME: home, ELECTRON_RUN_AS_NODE: '1' } };
  },
};
