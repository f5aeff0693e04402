import type { WebHostFunctions } from '#shared/web.ts';
import type { Host } from '../host.ts';
import { addressPolicy, browserSpec } from './browser.ts';
import { readLogins, storeLogins } from './logins.ts';
import { searchEndpoint } from './search.ts';

/** What a worker's web tools may ask. `profileOf` answers only for that worker's own live runs. */
export const webSteps = ({ profiles }: Host, profileOf: (session: string) => string): WebHostFunctions => ({
  searchEndpoint: async (session) => searchEndpoint(profiles, profileOf(session)),
  addressPolicy: async (session) => addressPolicy(profiles, profileOf(session)),
  browserSpec: async (session) => browserSpec(profiles, profileOf(session)),
  readLogins: async (session) => readLogins(profiles, profileOf(session)),
  storeLogins: async (session, changes) => storeLogins(profiles, profileOf(session), changes),
});
