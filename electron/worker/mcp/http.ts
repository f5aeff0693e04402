// Requests to a server at an address.
import { extractWWWAuthenticateParams, type FetchLike } from '@modelcontextprotocol/client';
import type { McpChallenge } from '#shared/mcp.ts';

export interface Credentials {
  token?: string;
}

/** The server has turned a request away without running it. */
export class SignInWanted extends Error {
  readonly challenge: McpChallenge;
  /** The token that it no longer takes, which may be renewed. */
  readonly rejected: string | undefined;

  constructor(challenge: McpChallenge, rejected: string | undefined) {
    super('it wants a sign-in');
    this.challenge = challenge;
    this.rejected = rejected;
  }
}

export function signInWantedIn(error: unknown): SignInWanted | undefined {
  if (error instanceof SignInWanted) return error;
  return error instanceof Error ? signInWantedIn(error.cause ?? Object(error).data?.cause) : undefined;
}

/** `credentials` is read at each request. */
export const fetchWith =
  (own: Record<string, string>, credentials: Credentials): FetchLike =>
  async (url, init) => {
    const { token } = credentials;
    const headers = new Headers({ ...own, ...(token && { authorization: `Bearer ${token}` }) });
    // A key that the person has given is theirs to correct.
    const hasOwnKey = !token && headers.has('authorization');
    for (const [name, value] of new Headers(init?.headers)) headers.set(name, value);
    // A redirect would carry the headers to an address that they were not set for.
    const response = await fetch(url, { ...init, headers, redirect: 'manual' });
    const { resourceMetadataUrl, scope, error } = extractWWWAuthenticateParams(response);
    const isUnknown = response.status === 401;
    if (hasOwnKey || !(isUnknown || (response.status === 403 && error === 'insufficient_scope')))
      return response;
    await response.body?.cancel();
    throw new SignInWanted({ scope, metadata: resourceMetadataUrl?.href }, isUnknown ? token : undefined);
  };
