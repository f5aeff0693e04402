// An agent's sign-ins to MCP servers. The host alone renews them, one at a time, since a refresh token works once.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { OAuthClientInformation, OAuthDiscoveryState, OAuthTokens } from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { editSecrets } from '#host/agents/profiles/secrets.ts';
import { readState, writeState } from '#host/base/files/text-file.ts';
import { withLock } from '#host/base/utils/lock.ts';
import type { McpChallenge, McpServer } from '#shared/mcp.ts';
import { isLocalHost } from '#shared/network.ts';
import { type Phrase, phraseOf, Refusal } from '#shared/refusal.ts';
import { serverSettings } from './endpoint.ts';

/** A token is renewed this long before its end, or half way if it lives less than twice that. */
const EARLY_MS = 60_000;
const REQUEST_MS = 30_000;

/** All of a sign-in that is no secret. */
export interface Grant {
  client: OAuthClientInformation;
  discovery: OAuthDiscoveryState;
  resource?: string;
  scope?: string;
  renewAt?: number;
}

interface SignIn {
  grant?: Grant;
  /** What the server has asked for since. */
  challenge?: McpChallenge;
}

const signIns = z.record(z.string(), z.custom<SignIn>());

const fileOf = (profiles: Profiles, profile: string): string =>
  join(profiles.dir(profile), 'mcp-sign-ins.json');

/** With the address in it, so that a token never follows a server's name to another one. */
function keyOf(profiles: Profiles, profile: string, name: string): string {
  const { url = '' } = serverSettings(profiles, profile, name);
  const digest = hash('sha256', `${name} ${profiles.expand(profile, url)}`).slice(0, 8);
  return `MCP_OAUTH_${name.slice(0, 32)}_${digest}`.toUpperCase().replaceAll(/\W/g, '_');
}

function update(profiles: Profiles, profile: string, key: string, change: SignIn): void {
  const all = readState(fileOf(profiles, profile), signIns) ?? {};
  writeState(fileOf(profiles, profile), { ...all, [key]: { ...all[key], ...change } });
  profiles.changed();
}

export function readSignIn(profiles: Profiles, profile: string, name: string): SignIn {
  const all = readState(fileOf(profiles, profile), signIns);
  try {
    return all?.[keyOf(profiles, profile, name)] ?? {};
  } catch {
    // Its address names a secret that is missing, which its listing says.
    return {};
  }
}

export function signInState(profiles: Profiles, profile: string, name: string): McpServer['signIn'] {
  const { grant, challenge } = readSignIn(profiles, profile, name);
  if (challenge) return 'needed';
  return grant ? 'done' : null;
}

export const signInWords = (name: string): Phrase => ({
  en: `The MCP server ${name} needs you to sign in.`,
  zh: `MCP 服务器 ${name} 需要你登录。`,
});

export function noteChallenge(
  profiles: Profiles,
  profile: string,
  name: string,
  challenge: McpChallenge | undefined,
): void {
  if (challenge || readSignIn(profiles, profile, name).challenge)
    update(profiles, profile, keyOf(profiles, profile, name), { challenge });
}

function store(profiles: Profiles, profile: string, key: string, grant: Grant, tokens: OAuthTokens): void {
  const { client_secret: secret, ...client } = grant.client;
  editSecrets(profiles, profile, {
    [`${key}_ACCESS`]: tokens.access_token,
    [`${key}_REFRESH`]: tokens.refresh_token || null,
    [`${key}_CLIENT`]: secret || null,
  });
  const life = (tokens.expires_in || Infinity) * 1000;
  const renewAt = life < Infinity ? Date.now() + life - Math.min(EARLY_MS, life / 2) : undefined;
  update(profiles, profile, key, {
    grant: { ...grant, client, scope: tokens.scope ?? grant.scope, renewAt },
  });
}

function drop(profiles: Profiles, profile: string, key: string): void {
  const names = ['ACCESS', 'REFRESH', 'CLIENT'].map((part) => [`${key}_${part}`, null] as const);
  editSecrets(profiles, profile, Object.fromEntries(names));
  update(profiles, profile, key, { grant: undefined });
}

/** Gives the function that stores a sign-in for the address that the server has now. */
export function grantKeeper(
  profiles: Profiles,
  profile: string,
  name: string,
): (grant: Grant, tokens: OAuthTokens) => Promise<void> {
  const key = keyOf(profiles, profile, name);
  return (grant, tokens) =>
    withLock(join(profiles.dir(profile), key), async () => {
      store(profiles, profile, key, grant, tokens);
      update(profiles, profile, key, { challenge: undefined });
    });
}

export function signOut(profiles: Profiles, profile: string, name: string): void {
  if (readSignIn(profiles, profile, name).grant) drop(profiles, profile, keyOf(profiles, profile, name));
}

/** A server names the addresses of its own sign-in. One on the internet must not name one on the person's network. */
export const fetchForSignIn =
  (server: string) =>
  (address: string | URL, init?: RequestInit): Promise<Response> => {
    const { protocol, hostname, origin } = new URL(address);
    const home = new URL(server);
    const isNear = protocol !== 'https:' || isLocalHost(hostname);
    if (isNear && origin !== home.origin && !isLocalHost(home.hostname)) {
      throw new Refusal(
        `it sends the sign-in to ${origin}, which is not a public https address`,
        `它把登录指向了 ${origin}，而这不是公开的 https 地址`,
      );
    }
    return fetch(address, { ...init, redirect: 'manual', signal: AbortSignal.timeout(REQUEST_MS) });
  };

/** Nothing when the agent is not signed in, or no longer. */
export async function accessToken(
  profiles: Profiles,
  profile: string,
  name: string,
  rejected?: string,
): Promise<string | undefined> {
  if (!readSignIn(profiles, profile, name).grant) return undefined;
  const key = keyOf(profiles, profile, name);
  const server = profiles.expand(profile, serverSettings(profiles, profile, name).url ?? '');
  return withLock(join(profiles.dir(profile), key), async () => {
    const { grant } = readSignIn(profiles, profile, name);
    const secrets = profiles.secrets(profile);
    const [access, refreshToken] = [secrets[`${key}_ACCESS`], secrets[`${key}_REFRESH`]];
    if (!grant) return undefined;
    const isDue = access === rejected || (grant.renewAt ?? Infinity) <= Date.now();
    if (!isDue || !refreshToken) return access;

    const { OAuthError, refreshAuthorization } = await import('@modelcontextprotocol/client');
    const client = { ...grant.client, client_secret: secrets[`${key}_CLIENT`] };
    try {
      const tokens = await refreshAuthorization(grant.discovery.authorizationServerUrl, {
        metadata: grant.discovery.authorizationServerMetadata,
        clientInformation: client,
        refreshToken,
        resource: grant.resource,
        fetchFn: fetchForSignIn(server),
      });
      // The person may have signed out meanwhile.
      if (!readSignIn(profiles, profile, name).grant) return undefined;
      store(profiles, profile, key, { ...grant, client }, tokens);
      return tokens.access_token;
    } catch (error) {
      if (error instanceof OAuthError && /^(invalid|unauthorized|unsupported)_/.test(error.code))
        return void drop(profiles, profile, key);
      // An outage signs nobody out.
      if (access !== rejected) return access;
      const { en, zh } = phraseOf(error);
      throw new Refusal(
        `The sign-in to the MCP server ${name} could not be renewed just now: ${en}`,
        `暂时无法续期 MCP 服务器 ${name} 的登录：${zh}`,
      );
    }
  });
}
