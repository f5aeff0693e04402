import type { toolsetApi } from '#shared/api/toolsets.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Handlers } from '../handlers.ts';
import { setConfig } from '../profiles/config.ts';
import { listToolsets } from './catalog.ts';

export const toolsetHandlers: Handlers<typeof toolsetApi> = {
  'toolset.list': (host, { profile }) => listToolsets(host, profile),
  'toolset.switch': (host, { profile, names, on }) => {
    const all = listToolsets(host, profile);
    const known = all.map(({ name }) => name);
    const unknown = names.find((name) => !known.includes(name));
    if (unknown !== undefined) {
      throw new Refusal(
        `There is no toolset "${unknown}". The toolsets are: ${known.join(', ')}.`,
        `没有名为“${unknown}”的工具集。现有的工具集：${known.join('、')}。`,
      );
    }
    // From the stored list where there is one: it may name the toolsets of another version.
    const now =
      host.profiles.settings(profile).toolsets ??
      all.filter(({ enabled }) => enabled).map(({ name }) => name);
    const toolsets = on ? [...new Set([...now, ...names])] : now.filter((name) => !names.includes(name));
    setConfig(host.profiles, profile, { toolsets });
    return listToolsets(host, profile);
  },
};
