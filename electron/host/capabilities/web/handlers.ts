import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { Handlers } from '#host/base/handlers.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import type { webApi, WebStatus } from '#shared/api/web.ts';
import { Refusal, unwrap } from '#shared/refusal.ts';
import { browserSetup, browserSpec } from './browser.ts';
import { forgetLogins, loginSites, readLogins, storeLogins } from './logins.ts';
import { searchEndpoint, searchService } from './search.ts';

const DISPLAY_VARIABLES = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_SESSION_TYPE'];

function statusOf(profiles: Profiles, profile: string): WebStatus {
  const browser = browserSetup(profiles, profile);
  return {
    search: searchService(profiles, profile) ?? null,
    browser: browser.ok ? browser.value : null,
    sites: loginSites(profiles, profile),
  };
}

function displayEnvironment(): Record<string, string> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Refusal(
      'Signing in needs a screen, and the running Troupe has none. Do it from the app.',
      '登录需要屏幕，而正在运行的 Troupe 没有。请在应用中操作。',
    );
  }
  return Object.fromEntries(
    DISPLAY_VARIABLES.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])),
  );
}

export const webHandlers: Handlers<typeof webApi, CapabilitiesContext> = {
  'web.status': ({ profiles }, { profile }) => statusOf(profiles, profile),
  'web.testSearch': async ({ profiles, workers }, { profile }) => {
    const endpoint = searchEndpoint(profiles, profile);
    return unwrap(await workers.borrow((worker) => worker.testSearch(endpoint)));
  },
  'browser.signIn': async ({ profiles, workers }, { profile, url }) => {
    const request = {
      ...browserSpec(profiles, profile),
      url,
      logins: readLogins(profiles, profile),
      display: displayEnvironment(),
    };
    for (const changes of unwrap(await workers.borrow((worker) => worker.signIn(request)))) {
      storeLogins(profiles, profile, changes);
    }
    profiles.changed();
    return statusOf(profiles, profile);
  },
  'browser.forget': ({ profiles }, { profile, site }) => {
    forgetLogins(profiles, profile, site);
    profiles.changed();
    return statusOf(profiles, profile);
  },
};
