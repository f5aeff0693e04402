// Signing an agent in to an MCP server: the person's browser goes to the server's page, and comes back to a port here.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { auth, computeScopeUnion, type OAuthClientProvider } from '@modelcontextprotocol/client';
import { serverSettings } from '#host/capabilities/mcp/endpoint.ts';
import { fetchForSignIn, type Grant, grantKeeper, readSignIn } from '#host/capabilities/mcp/grants.ts';
import { refreshListing } from '#host/capabilities/mcp/listings.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { closeItem, openItems } from '#host/state/inbox/items.ts';
import { goOnAfter } from '#host/work/inbox/answers.ts';
import type { McpServerSettings } from '#shared/mcp.ts';
import { PERSON } from '#shared/profile.ts';
import { type Answer, answerOf, phraseOf, Refusal, unwrap } from '#shared/refusal.ts';

const PATIENCE_MS = 15 * 60_000;
const PATH = '/callback';

interface Attempt {
  outcome: Promise<Answer<void>>;
  giveUp(): void;
}

/** The latest for each server, by its agent's folder and its name. */
const attempts = new Map<string, Attempt>();

const placeOf = (host: EdgesContext, profile: string, name: string): string =>
  `${host.profiles.dir(profile)} ${name}`;

function failure(name: string, error: unknown): Refusal {
  const { en, zh } = phraseOf(error instanceof TypeError && error.cause ? error.cause : error);
  const advice = /dynamic client registration/i.test(en)
    ? [
        `. Register an app with it, and set mcp_servers.${name}.oauth.client_id.`,
        `。请先在该服务处注册应用，再设置 mcp_servers.${name}.oauth.client_id。`,
      ]
    : ['', ''];
  return new Refusal(
    `The sign-in to ${name} failed: ${en}${advice[0]}`,
    `登录 ${name} 失败：${zh}${advice[1]}`,
  );
}

/** Keeps nothing until there are tokens, so that a sign-in that fails leaves the earlier one as it was. */
function providerOf(
  redirectUrl: string,
  { client_id, client_secret, client_metadata_url }: McpServerSettings['oauth'],
  earlier: Grant | undefined,
  keep: ReturnType<typeof grantKeeper>,
): OAuthClientProvider & { page?: URL; nonce: string } {
  // The person's own client stays with the issuer that it was first used with.
  const own = client_id && {
    ...(earlier?.client.client_id === client_id && earlier.client),
    client_id,
    client_secret,
  };
  let client: Grant['client'] | undefined = own || undefined;
  let discovery: Grant['discovery'] | undefined;
  let resource: string | undefined;
  let verifier = '';
  const provider: ReturnType<typeof providerOf> = {
    redirectUrl,
    nonce: randomUUID(),
    sdkLogger: {},
    clientMetadataUrl: client_metadata_url,
    clientMetadata: {
      client_name: 'Troupe',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => provider.nonce,
    clientInformation: () => client,
    saveClientInformation: (it) => void (client = it),
    discoveryState: () => discovery,
    saveDiscoveryState: (it) => void (discovery = it),
    saveResourceUrl: (it) => void (resource = it),
    codeVerifier: () => verifier,
    saveCodeVerifier: (it) => void (verifier = it),
    redirectToAuthorization: (it) => void (provider.page = it),
    tokens: () => undefined,
    async saveTokens(tokens) {
      const scope = provider.page?.searchParams.get('scope') ?? undefined;
      if (client && discovery) await keep({ client, discovery, resource, scope }, tokens);
    },
  };
  return provider;
}

/** Hands the one request that carries `nonce` to `finish`, and tells the browser how that went. */
function awaitBrowser(
  server: Server,
  nonce: string,
  finish: (query: URLSearchParams) => Promise<void>,
): Attempt {
  const { promise: outcome, resolve } = Promise.withResolvers<Answer<void>>();
  let finishing: Promise<Answer<void>> | undefined;
  server.on('request', async (request, response) => {
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1');
    if (url?.pathname !== PATH || url.searchParams.get('state') !== nonce)
      return void response.writeHead(404).end();
    const answer = await (finishing ??= answerOf(() => finish(url.searchParams)));
    const { en, zh } = answer.ok
      ? { en: 'Troupe is signed in. You can close this page.', zh: 'Troupe 已登录，可以关闭此页面。' }
      : answer.error;
    response.writeHead(answer.ok ? 200 : 400, {
      'content-type': 'text/plain; charset=utf-8',
      'x-content-type-options': 'nosniff',
      connection: 'close',
    });
    response.end(request.headers['accept-language']?.startsWith('zh') ? zh : en);
    resolve(answer);
  });
  function giveUp(): void {
    server.close();
    resolve({ ok: false, error: { en: 'The sign-in was not finished.', zh: '登录未完成。' } });
  }
  const overdue = setTimeout(giveUp, PATIENCE_MS).unref();
  void outcome.then(() => {
    clearTimeout(overdue);
    server.close();
  });
  return { outcome, giveUp };
}

function resumeWaiting(host: EdgesContext, profile: string, name: string): void {
  host.db.transaction(() => {
    for (const item of openItems(host.board)) {
      if (item.kind !== 'question' || item.profile !== profile || item.detail.signIn !== name) continue;
      closeItem(host.board, item.id, null);
      goOnAfter(host, item, PERSON, { answer: 'Signed in' });
    }
  });
}

/** Gives the address of the page to open. An earlier one for the same server stops working. */
export async function beginSignIn(host: EdgesContext, profile: string, name: string): Promise<string> {
  const { profiles } = host;
  const { url: serverUrl, oauth } = profiles.expand(profile, serverSettings(profiles, profile, name));
  if (!serverUrl) {
    throw new Refusal(
      `${name} is a program, and takes its keys as environment variables. Only a server at an address has a sign-in.`,
      `${name} 是本机程序，通过环境变量获取密钥。只有远程地址的服务器才需要登录。`,
    );
  }
  const place = placeOf(host, profile, name);
  attempts.get(place)?.giveUp();
  // So that the server says where to sign in, and for what.
  if (!readSignIn(profiles, profile, name).challenge) await refreshListing(host, profile, name);
  const { grant, challenge } = readSignIn(profiles, profile, name);
  const options = {
    serverUrl,
    resourceMetadataUrl:
      URL.parse(challenge?.metadata ?? grant?.discovery.resourceMetadataUrl ?? '') ?? undefined,
    scope: computeScopeUnion(oauth.scope, grant?.scope, challenge?.scope),
    fetchFn: fetchForSignIn(serverUrl),
  };

  const server = createServer()
    .listen(oauth.redirect_port ?? 0, '127.0.0.1')
    .unref();
  try {
    await once(server, 'listening');
    const redirectUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`;
    const provider = providerOf(redirectUrl, oauth, grant, grantKeeper(profiles, profile, name));
    await auth(provider, options);
    const { page } = provider;
    if (!page || !/^https?:$/.test(page.protocol))
      throw new Refusal('it names no web page to sign in at', '它没有提供可供登录的网页');

    async function finish(query: URLSearchParams): Promise<void> {
      try {
        const authorizationCode = query.get('code');
        if (!authorizationCode) throw new Error(query.get('error_description') ?? query.get('error') ?? '');
        await auth(provider, { ...options, authorizationCode, iss: query.get('iss') ?? undefined });
      } catch (error) {
        throw failure(name, error);
      }
      await refreshListing(host, profile, name);
      resumeWaiting(host, profile, name);
    }
    attempts.set(place, awaitBrowser(server, provider.nonce, finish));
    return page.href;
  } catch (error) {
    server.close();
    throw failure(name, error);
  }
}

export async function awaitSignIn(host: EdgesContext, profile: string, name: string): Promise<void> {
  const place = placeOf(host, profile, name);
  const attempt = attempts.get(place);
  if (!attempt) throw new Refusal(`No sign-in to ${name} has begun.`, `尚未开始登录 ${name}。`);
  unwrap(await attempt.outcome);
}
