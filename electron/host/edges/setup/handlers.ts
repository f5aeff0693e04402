import { setConfig } from '#host/agents/profiles/config.ts';
import type { Handlers } from '#host/base/handlers.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { createProfile } from '#host/edges/profiles/create.ts';
import { starters } from '#resources/team/starters.ts';
import type { setupApi } from '#shared/api/setup.ts';
import { DEFAULT_PROFILE, isConnected } from '#shared/profile.ts';
import { keyNameOf, providers } from '#shared/providers.ts';
import { Refusal, unwrap } from '#shared/refusal.ts';
import { connectionEndpoint } from './connection.ts';
import { findLocalServers } from './local-servers.ts';
import { isNewHome } from './new-home.ts';
import { goneFallback, moveFallback, saveModel } from './save-model.ts';

export const setupHandlers: Handlers<typeof setupApi, EdgesContext> = {
  'setup.state': ({ profiles }) => ({
    needed: isNewHome(profiles),
    environmentKeys: Object.keys(providers).filter((provider) => process.env[keyNameOf(provider)]?.trim()),
    starterTeam: starters.map(({ name, displayName, description, color }) => ({
      name,
      displayName,
      description,
      color,
    })),
  }),
  'setup.finish': async (host, { connection, model, runtime, team, language }) => {
    const { profiles } = host;
    const known = starters.map(({ name }) => name);
    const unknown = team.find((name) => !known.includes(name));
    if (unknown !== undefined) {
      throw new Refusal(
        `"${unknown}" is not in the starter team, which is ${known.join(', ')}.`,
        `“${unknown}”不在初始团队中。可选：${known.join('、')}。`,
      );
    }
    function connect(profile: string): void {
      if (runtime) setConfig(profiles, profile, { 'runtime.name': runtime });
      else if (connection && model) saveModel(profiles, profile, connection, model, 'main');
      else throw new Refusal('Choose a model or a runtime.', '请选择一个模型或引擎。');
    }
    connect(DEFAULT_PROFILE);
    for (const starter of starters.filter(({ name }) => team.includes(name))) {
      if (!profiles.has(starter.name)) {
        const shown = starter.displayName[language];
        await createProfile(host, {
          ...starter,
          // One that only repeats the name would outlive a renaming.
          displayName: shown === starter.name ? undefined : shown,
          description: starter.description[language],
          persona: starter.persona[language],
          from: DEFAULT_PROFILE,
          copy: 'model',
          secrets: true,
        });
      } else if (!isConnected(profiles.describe(starter.name))) {
        connect(starter.name);
      }
    }
    return profiles.names().map(profiles.describe);
  },

  'model.list': async ({ profiles, workers }, { connection }) => {
    const endpoint = connectionEndpoint(profiles, connection, 'any');
    return unwrap(await workers.borrow((worker) => worker.listModels(endpoint)));
  },
  'model.findLocal': findLocalServers,
  'model.test': async ({ profiles, workers }, { connection, model }) => {
    const endpoint = connectionEndpoint(profiles, connection, model);
    return unwrap(await workers.borrow((worker) => worker.testModel(endpoint)));
  },
  'model.testSaved': async ({ profiles, workers }, { profile, position }) => {
    const endpoint = profiles.endpoints(profile)[position];
    if (!endpoint) throw goneFallback();
    return unwrap(await workers.borrow((worker) => worker.testModel(endpoint)));
  },
  'model.save': ({ profiles }, { profile, connection, model, slot }) => {
    saveModel(profiles, profile, connection, model, slot);
    return profiles.describe(profile);
  },
  'model.moveFallback': ({ profiles }, { profile, from, to }) => moveFallback(profiles, profile, from, to),
};
