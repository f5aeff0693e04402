// An MCP server at an address, on the official SDK, with a sign-in whose refresh tokens work once.
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';

interface Options {
  /** As they are listed. */
  tools: object[];
  call?: (params, context) => unknown;
  signIn?: boolean;
}

export async function serveMcp({ tools, call, signIn }: Options, cleanUp: (work: () => void) => void) {
  const calls = [];
  const mcp = createMcpHandler(() => {
    const server = new Server({ name: 'site', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools }));
    server.setRequestHandler('tools/call', ({ params }, context) => {
      calls.push(params);
      return call?.(params, context) ?? { content: [{ type: 'text', text: `Ran ${params.name}` }] };
    });
    return server;
  });
  const grant = { access: '', refresh: '', renewals: 0, isDown: false };
  let challenge = '';

  async function issue(request: Request) {
    const form = new URLSearchParams(await request.text());
    const isRenewal = form.get('grant_type') === 'refresh_token';
    if (grant.isDown) return new Response('Back soon', { status: 503 });
    const isGood = isRenewal
      ? form.get('refresh_token') === grant.refresh
      : createHash('sha256').update(form.get('code_verifier')).digest('base64url') === challenge;
    if (!isGood) return Response.json({ error: 'invalid_grant' }, { status: 400 });
    Object.assign(grant, {
      access: randomUUID(),
      refresh: randomUUID(),
      renewals: grant.renewals + +isRenewal,
    });
    return Response.json({ token_type: 'Bearer', access_token: grant.access, refresh_token: grant.refresh });
  }

  async function answer(request: Request) {
    const { origin, pathname, searchParams: query } = new URL(request.url);
    if (pathname === '/resource')
      return Response.json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
    if (pathname === '/register') return Response.json({ ...(await request.json()), client_id: 'troupe' });
    if (pathname === '/token') return issue(request);
    if (pathname === '/authorize') {
      challenge = query.get('code_challenge');
      return Response.redirect(`${query.get('redirect_uri')}?code=c&state=${query.get('state')}`);
    }
    if (!pathname.startsWith('/mcp')) return new Response(null, { status: 404 });
    if (!signIn || (grant.access && request.headers.get('authorization') === `Bearer ${grant.access}`))
      return mcp.fetch(request);
    const headers = { 'www-authenticate': `Bearer resource_metadata="${origin}/resource"` };
    return new Response(null, { status: 401, headers });
  }

  const site = serve({ fetch: answer, port: 0, hostname: '127.0.0.1', overrideGlobalObjects: false });
  await once(site, 'listening');
  cleanUp(() => {
    site.closeAllConnections();
    site.close();
  });
  return { url: `http://127.0.0.1:${site.address().port}/mcp`, calls, grant };
}

export const toolNamed = (name: string, more = {}) => ({
  name,
  inputSchema: { type: 'object' },
  annotations: { readOnlyHint: true },
  ...more,
});
