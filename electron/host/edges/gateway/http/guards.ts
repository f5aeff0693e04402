// Who may come in, and how many at once.
import { hash, timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { API_KEY } from '#shared/gateway.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { gatewaySettingsOf, switchedOff } from '../routing.ts';
import { refuse } from './errors.ts';

const MAX_BODY_MIB = 10;
const MAX_TURNS = 64;

export interface Env {
  Bindings: HttpBindings;
  Variables: { profile: string };
}

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/** A web page can reach loopback too, under its own origin or under a name of its own that it points here. */
export const refuseWebPages =
  (profiles: Profiles): MiddlewareHandler<Env> =>
  (c, next) => {
    const { host, allowed_hosts, allowed_origins } = gatewaySettingsOf(profiles).api;
    const name = URL.parse(`http://${c.req.header('host') ?? ''}`)?.hostname;
    if (![...LOOPBACK, host, ...allowed_hosts].some((allowed) => allowed.toLowerCase() === name))
      throw refuse(403, 'This Host is not allowed. Use 127.0.0.1, or add it to gateway.api.allowed_hosts.');
    const origin = c.req.header('origin');
    if (origin !== undefined && !allowed_origins.includes(origin))
      throw refuse(403, 'This Origin is not allowed. Add it to gateway.api.allowed_origins.');
    return next();
  };

/** Digests are of one length, so the time taken tells nothing of the key. */
const isSame = (a: string, b: string): boolean =>
  timingSafeEqual(hash('sha256', a, 'buffer'), hash('sha256', b, 'buffer'));

export const requireKey =
  (profiles: Profiles): MiddlewareHandler<Env> =>
  (c, next) => {
    const profile = c.req.param('profile') ?? DEFAULT_PROFILE;
    if (!profiles.has(profile)) throw refuse(404, 'There is no agent of that name.');
    if (profile !== DEFAULT_PROFILE && !gatewaySettingsOf(profiles).multiplex_profiles)
      throw refuse(404, 'Only the default agent is served, because gateway.multiplex_profiles is off.');
    const key = profiles.secrets(profile)[API_KEY]?.trim();
    const given = /^Bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (!key || !given || !isSame(key, given)) {
      c.header('WWW-Authenticate', 'Bearer');
      throw refuse(401, `Send the ${API_KEY} of ${profile} as a bearer token. Without one it admits nobody.`);
    }
    if (!profiles.settings(profile).platforms.enabled) throw refuse(503, switchedOff(profile).message);
    c.set('profile', profile);
    return next();
  };

export const limitBody = bodyLimit({
  maxSize: MAX_BODY_MIB * 2 ** 20,
  onError() {
    throw refuse(413, `The body is larger than the limit of ${MAX_BODY_MIB} MiB.`);
  },
});

/** A request counts until its response has ended, which for a stream is long after its handler has. */
export function limitTurns(): MiddlewareHandler<Env> {
  let open = 0;
  return (c, next) => {
    if (open >= MAX_TURNS) {
      c.header('Retry-After', '1');
      throw refuse(429, `${MAX_TURNS} turns are under way, which is the limit. Try again shortly.`);
    }
    open += 1;
    c.env.outgoing.once('close', () => (open -= 1));
    return next();
  };
}
