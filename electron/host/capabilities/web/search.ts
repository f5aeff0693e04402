// Which search service an agent uses.
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { type Answer, unwrap } from '#shared/refusal.ts';
import { SEARCH_SERVICES, type SearchEndpoint, type SearchService } from '#shared/web.ts';

const SERVICES = Object.keys(SEARCH_SERVICES) as SearchService[];

/** As written, with any `${NAME}`. Nothing while the service lacks its address or its key. */
function endpointOf(profiles: Profiles, profile: string, service: SearchService): SearchEndpoint | undefined {
  const { secret, url: usual } = SEARCH_SERVICES[service];
  const url = profiles.settings(profile).web[`${service}_url`] ?? usual;
  const key = secret ? profiles.secrets(profile)[secret]?.trim() : '';
  return url && key !== undefined ? { service, url, key } : undefined;
}

/** The service that is chosen, or else the first that is set up. */
export function searchService(profiles: Profiles, profile: string): SearchService | undefined {
  const { backend } = profiles.settings(profile).web;
  return SERVICES.find((service) => (backend ? service === backend : endpointOf(profiles, profile, service)));
}

/** The error says what is still needed. */
export function searchSetup(profiles: Profiles, profile: string): Answer<SearchEndpoint> {
  const service = searchService(profiles, profile);
  const value = service && endpointOf(profiles, profile, service);
  if (value) return { ok: true, value };
  if (!service) {
    const en =
      'Searching needs a search service: SearXNG, Brave Search or Tavily. Reading pages works without one.';
    return {
      ok: false,
      error: { en, zh: '搜索需要一个搜索服务：SearXNG、Brave Search 或 Tavily。阅读网页则不需要。' },
    };
  }
  const { label, secret } = SEARCH_SERVICES[service];
  const error = secret
    ? {
        en: `Searching with ${label} needs its key, the secret ${secret}.`,
        zh: `使用 ${label} 搜索需要它的密钥 ${secret}。`,
      }
    : { en: `Searching with ${label} needs its address.`, zh: `使用 ${label} 搜索需要它的地址。` };
  return { ok: false, error };
}

export function searchEndpoint(profiles: Profiles, profile: string): SearchEndpoint {
  const endpoint = unwrap(searchSetup(profiles, profile));
  return { ...endpoint, url: profiles.expand(profile, endpoint.url) };
}
