import type { RuntimeOffer } from '#shared/api/runtimes.ts';
import type { Profile } from '#shared/profile.ts';
import { runtimeLabel } from '#shared/runtimes.ts';
import { type Query, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import type { Option } from '../ui/Select.tsx';
import { t } from './strings.ts';

export const useOffers = (): Query<RuntimeOffer[]> => useHostQuery('runtime.list', {}, ['runtime.progress']);

/** Those that are on this computer come first. */
export const offerOptions = (offers: RuntimeOffer[] = []): Option<RuntimeOffer['name']>[] =>
  offers
    .toSorted((a, b) => Number(b.found) - Number(a.found))
    .map(({ name, label, found }) => ({ value: name, label: found ? t('found', { label }) : label }));

/** What an agent thinks with: its model, or else the runtime that chooses one. */
export const thinksWith = ({ model, runtime }: Profile): string | null =>
  model ?? (runtime && say(runtimeLabel(runtime)));
