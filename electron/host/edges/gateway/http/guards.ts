// Who may come in, and how many at once.
import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { API_KEY } from '#shared/gateway.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { gatewaySettingsOf, switchedOff } from '../routing.ts';
import { errorBody, refuse } from './errors.ts';

const MAX_BODY_MIB = 10;
const MAX_TURNS = 64;
const STALL_SECONDS = 20;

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

/** Another way to prove that one has the key. */
interface Signature {
  header: string;
  expected(c: Context, key: string): Promise<string>;
}

export const requireKey =
  (profiles: Profiles, signature?: Signature): MiddlewareHandler<Env> =>
  async (c, next) => {
    const profile = c.req.param('profile') ?? DEFAULT_PROFILE;
    if (!profiles.has(profile)) throw refuse(404, 'There is no agent of that name.');
    if (profile !== DEFAULT_PROFILE && !gatewaySettingsOf(profiles).multiplex_profiles)
      throw refuse(404, 'Only the default agent is served, because gateway.multiplex_profiles is off.');
    const key = profiles.secrets(profile)[API_KEY]?.trim();
    const given = /^Bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    const signed = signature && c.req.header(signature.header);
    const isProved =
      key && ((given && isSame(key, given)) || (signed && isSame(await signature.expected(c, key), signed)));
    if (!isProved) {
      const orSign = signature ? ', or sign the body with it' : '';
      c.header('WWW-Authenticate', 'Bearer');
      throw refuse(
        401,
        `Send the ${API_KEY} of ${profile} as a bearer token${orSign}. Without one it admits nobody.`,
      );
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

/** Ends a request whose body has stopped coming. Node ends one that only trickles, after five minutes. */
export function endIfStalled(request: IncomingMessage, response: ServerResponse): void {
  const { socket } = request;
  let received = socket.bytesRead;
  const timer = setInterval(() => {
    if (request.complete) return clearInterval(timer);
    if (socket.bytesRead === received) {
      const error = refuse(408, `Nothing more of the body came for ${STALL_SECONDS} seconds. Send it again.`);
      if (response.headersSent) socket.destroy();
      else
        response
          .writeHead(408, { 'Content-Type': 'application/json', Connection: 'close' })
          .end(JSON.stringify(errorBody(error)));
    }
    received = socket.bytesRead;
  }, STALL_SECONDS * 1000);
  response.once('close', () => clearInterval(timer));
}

/**
 * Each agent has a limit of its own, so that one key cannot shut out another. A request counts until its response has
 * ended, which for a stream is long after its handler has.
 */
export function limitTurns(): MiddlewareHandler<Env> {
  const open = new Map<string, number>();
  return (c, next) => {
    const { profile } = c.var;
    const count = (change: number): void => void open.set(profile, (open.get(profile) ?? 0) + change);
    if ((open.get(profile) ?? 0) >= MAX_TURNS) {
      c.header('Retry-After', '1');
      throw refuse(
        429,
        `${MAX_TURNS} turns of ${profile} are under way, which is the limit. Try again shortly.`,
      );
    }
    count(1);
    finished(c.env.outgoing, () => count(-1));
    return next();
  };
}
