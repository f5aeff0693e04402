import { randomBytes } from 'node:crypto';
import { hasSecret } from '#host/agents/profiles/bot-tokens.ts';
import { setConfig } from '#host/agents/profiles/config.ts';
import { setSecret, unsetSecret } from '#host/agents/profiles/secrets.ts';
import type { Handlers } from '#host/base/handlers.ts';
import { listBindings } from '#host/state/channels/bindings.ts';
import { approvePairing, listPairings, removePairing } from '#host/state/channels/pairings.ts';
import type { gatewayApi } from '#shared/api/gateway.ts';
import { API_KEY, commandMark, PLATFORMS } from '#shared/gateway.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { describeBots } from './bots/bots.ts';
import { identify } from './bots/platforms.ts';
import { accessOf } from './bots/tokens.ts';
import { tell } from './chats/outbox.ts';
import { keyOf } from './chats/session.ts';
import { switchInbox } from './chats/team-inbox.ts';
import { type GatewayContext, isServing } from './gateway.ts';
import { shownSettingsOf } from './routing.ts';

const announce = (host: GatewayContext): void =>
  host.db.afterCommit(() => host.emit({ type: 'gateway.changed' }));

export const gatewayHandlers: Handlers<typeof gatewayApi, GatewayContext> = {
  async 'gateway.status'(host) {
    const { gateway, profiles, db } = host;
    const serving = isServing(host);
    const stored = {
      settings: shownSettingsOf(profiles),
      pairings: listPairings(db),
      chats: listBindings(db).flatMap((it) =>
        it.current ? { key: keyOf(it), profile: it.profile, session: it.session } : [],
      ),
      stopped: profiles
        .names()
        .filter((name) => !profiles.describe(name).problem && !profiles.settings(name).platforms.enabled),
    };
    await gateway.reviewed;
    // A gateway that is leaving counts until it has left.
    const pid = host.role === 'gateway' ? process.pid : gateway.pid;
    const server = gateway.api?.server;
    return {
      running: pid !== null,
      pid,
      home: host.home,
      dispatching: host.dispatch.active,
      serving,
      api: {
        url: server?.ok ? server.value.url : null,
        problem: server && !server.ok ? server.error : profiles.describe(DEFAULT_PROFILE).problem,
        profiles: profiles.names().filter((name) => hasSecret(profiles, name, API_KEY)),
      },
      bots: await describeBots(host),
      ...stored,
    };
  },

  'gateway.stop': (host, { pid }) => host.emit({ type: 'gateway.stop', pid }),

  'gateway.test': ({ profiles }, { profile, platform }) =>
    identify(profiles, platform, accessOf(profiles, { bot: profile, platform })),

  async 'gateway.connect'({ profiles }, { profile, platform, tokens, baseUrl }) {
    const secrets = Object.fromEntries(
      PLATFORMS[platform].secrets.map((key, index) => [key, tokens[index] ?? '']),
    );
    const access = accessOf(profiles, { bot: profile, platform }, secrets);
    if (baseUrl !== undefined) access.baseUrl = baseUrl ?? undefined;
    const name = await identify(profiles, platform, access);
    if (baseUrl !== undefined) setConfig(profiles, profile, { [`platforms.${platform}.base_url`]: baseUrl });
    for (const [key, value] of Object.entries(secrets)) setSecret(profiles, profile, key, value);
    return name;
  },

  'gateway.disconnect'({ profiles }, { profile, platform }) {
    for (const key of PLATFORMS[platform].secrets)
      if (hasSecret(profiles, profile, key)) unsetSecret(profiles, profile, key);
  },

  'gateway.newKey'({ profiles }, { profile }) {
    const key = `troupe-${randomBytes(24).toString('base64url')}`;
    setSecret(profiles, profile, API_KEY, key);
    return key;
  },

  'gateway.pair'(host, { code }) {
    const { pairing, address } = approvePairing(host.db, code);
    const mark = commandMark(address.platform);
    tell(host, address, {
      en: `You are paired. Write to me, or try ${mark}help.`,
      zh: `配对成功。直接给我发消息，或试试 ${mark}help。`,
    });
    announce(host);
    return pairing;
  },

  'gateway.inbox'(host, { to }) {
    announce(host);
    return switchInbox(host, to && { bot: to.profile, platform: to.platform, user: to.user });
  },

  'gateway.unpair'(host, { profile, platform, user }) {
    announce(host);
    return removePairing(host.db, { bot: profile, platform, user });
  },
};
