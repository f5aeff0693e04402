import type { Connection } from '#shared/api/setup.ts';
import { providers, sameOrigin } from '#shared/providers.ts';
import { t } from './strings.ts';

export const providerName = (provider: string): string =>
  provider === 'custom' ? t('custom') : (providers[provider]?.label ?? provider);

/** What the model form holds. */
export interface ModelDraft {
  provider: string;
  baseUrl: string;
  key: string;
  model: string;
}

/** The keys that can stand in for one that is not typed. */
export interface KnownKeys {
  /** Providers whose key is in the environment. */
  environment: string[];
  /** An agent's saved key, which is for that provider and origin alone. */
  saved?: { profile: string; provider: string; baseUrl: string };
}

export const blankDraft = (provider: string): ModelDraft => ({
  provider,
  baseUrl: providers[provider]?.baseUrl ?? '',
  key: '',
  model: '',
});

export function keySource(
  { provider, baseUrl, key }: ModelDraft,
  { environment, saved }: KnownKeys,
): Connection['key'] {
  if (key.trim()) return { from: 'typed', value: key.trim() };
  // An address with a placeholder in it has no origin yet.
  if (
    saved?.provider === provider &&
    (saved.baseUrl === baseUrl.trim() || sameOrigin(saved.baseUrl, baseUrl))
  )
    return { from: 'profile', profile: saved.profile };
  return { from: environment.includes(provider) ? 'environment' : 'none' };
}

export function connectionOf(draft: ModelDraft, known: KnownKeys): Connection {
  const baseUrl = draft.baseUrl.trim();
  const isUsual = !baseUrl || baseUrl === providers[draft.provider]?.baseUrl;
  return { provider: draft.provider, baseUrl: isUsual ? undefined : baseUrl, key: keySource(draft, known) };
}

/** What a connection test that passed says. */
export const testPassed = (window: number | null): string =>
  window ? t('worksWithin', { tokens: window.toLocaleString('en') }) : t('works');
