// /v1/hooks/ID. A sender proves itself with the agent's key, or by signing the body with that key as GitHub does.
import { createHmac, hash } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { Hono } from 'hono';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { findSchedule } from '#host/state/schedules/schedules.ts';
import { MOST_WAITING, storeDelivery } from '#host/work/schedules/webhook.ts';
import { WEBHOOK } from '#shared/schedule.ts';
import { quoted } from '#shared/text.ts';
import type { GatewayContext } from '../gateway.ts';
import { refuse } from './errors.ts';
import { type Env, limitBody, requireKey } from './guards.ts';

const bodyIn = async (c: Context): Promise<Buffer> => Buffer.from(await c.req.arrayBuffer());

const requireKeyOrSignature = (profiles: Profiles): MiddlewareHandler<Env> =>
  requireKey(profiles, {
    header: 'x-hub-signature-256',
    expected: async (c, key) =>
      `sha256=${createHmac('sha256', key)
        .update(await bodyIn(c))
        .digest('hex')}`,
  });

/** Such as `-push.json`. The sender chooses the headers, so only a plain word of them gets into a name. */
function nameOf(c: Context): string {
  const [event] = /^\w{1,50}$/.exec(c.req.header('x-github-event') ?? '') ?? [];
  const [type] = /json|xml|csv/.exec(c.req.header('content-type') ?? '') ?? [];
  return `${event ? `-${event}` : ''}.${type ?? 'txt'}`;
}

export const hookRoutes = (host: GatewayContext): Hono<Env> =>
  new Hono<Env>().post('/:id', limitBody, requireKeyOrSignature(host.profiles), async (c) => {
    const body = await bodyIn(c);
    const [id, { profile }] = [c.req.param('id'), c.var];
    const schedule = findSchedule(host.board, id);
    if (schedule?.schedule !== WEBHOOK || schedule.profile !== profile)
      throw refuse(404, `${profile} has no webhook ${quoted(id)}.`);
    if (schedule.paused)
      throw refuse(409, 'This schedule is paused. Send it again once it has been resumed.');
    const given = c.req.header('x-github-delivery') || c.req.header('idempotency-key');
    const outcome = storeDelivery(host.board, id, {
      body,
      name: nameOf(c),
      key: given && hash('sha256', given),
    });
    if (outcome !== 'full') return c.json({ status: outcome }, outcome === 'stored' ? 202 : 200);
    c.header('Retry-After', '60');
    throw refuse(
      429,
      `At most ${MOST_WAITING.count} deliveries or ${MOST_WAITING.mib} MiB can wait for a firing. Send it again later.`,
    );
  });
