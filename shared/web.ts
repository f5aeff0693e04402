// Searching, reading and browsing the web: the settings, and what the host and a worker tell each other.
import { z } from 'zod';
import { EXPECTED } from './expectations.ts';
import type { Answer } from './refusal.ts';

/** In the order in which they are tried when `web.backend` is unset. */
export const SEARCH_SERVICES = {
  searxng: { label: 'SearXNG', secret: null, url: null },
  brave: { label: 'Brave Search', secret: 'BRAVE_SEARCH_API_KEY', url: 'https://api.search.brave.com' },
  tavily: { label: 'Tavily', secret: 'TAVILY_API_KEY', url: 'https://api.tavily.com' },
} as const;

export type SearchService = keyof typeof SEARCH_SERVICES;

/** An http or https address, unless a secret holds it. */
export const webAddress = z
  .string()
  .refine(
    (text) => text.includes('${') || (/^https?:\/\//i.test(text) && URL.canParse(text)),
    EXPECTED.address.en,
  );

export const webSettings = z.looseObject({
  backend: z.string().optional(),
  // One address for each service, so that changing the service never sends its key to another's address.
  searxng_url: webAddress.optional(),
  brave_url: webAddress.optional(),
  tavily_url: webAddress.optional(),
  allow_private: z.boolean().default(false),
  allowed_hosts: z.array(z.string()).default([]),
});

export const browserSettings = z.looseObject({
  executable: z.string().optional(),
});

export interface SearchEndpoint {
  service: SearchService;
  url: string;
  key: string;
}

export interface SearchHit {
  title: string;
  url: string;
  snippet: string;
}

/** Which addresses off the public internet an agent may reach. */
export type AddressPolicy = Pick<z.output<typeof webSettings>, 'allow_private' | 'allowed_hosts'>;

export interface BrowserSpec {
  executable: string;
  policy: AddressPolicy;
}

export interface Cookie {
  name: string;
  value: string;
  domain: string;
  path: string;
  /** Epoch seconds, or -1 for a session cookie. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  sameSite: 'Strict' | 'Lax' | 'None';
  partitionKey?: string;
}

/** What sites remember a browser by, in Playwright's storage state format. */
export interface Logins {
  cookies: Cookie[];
  origins: { origin: string; localStorage: { name: string; value: string }[] }[];
}

/** Only what one browser changed, so that browsers that run side by side do not undo each other's logins. */
export interface LoginChanges extends Logins {
  removed: Cookie[];
}

export const cookieKey = ({ domain, path, name, partitionKey }: Cookie): string =>
  JSON.stringify([domain, path, name, partitionKey]);

/** Asked at each call, so that a changed setting holds at once and a broken one fails only the call that needs it. */
export interface WebHostFunctions {
  searchEndpoint(session: string): Promise<SearchEndpoint>;
  addressPolicy(session: string): Promise<AddressPolicy>;
  browserSpec(session: string): Promise<BrowserSpec>;
  readLogins(session: string): Promise<Logins>;
  storeLogins(session: string, changes: LoginChanges): Promise<void>;
}

export interface SignIn extends BrowserSpec {
  url: string;
  logins: Logins;
  /** The variables that say where the person's screen is. */
  display: Record<string, string>;
}

export interface WebWorkerFunctions {
  testSearch(endpoint: SearchEndpoint): Promise<Answer<SearchHit[]>>;
  /** Shows a browser window, and answers when the person has closed it. */
  signIn(request: SignIn): Promise<Answer<LoginChanges[]>>;
}
