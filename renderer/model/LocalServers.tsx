import { HardDrive } from 'lucide-react';
import type { ReactNode } from 'react';
import { useHostQuery } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { type ModelDraft, providerName } from './draft.ts';
import { t } from './strings.ts';

/** Offers each model server that is running on this computer, other than the one that the form has. */
export function LocalServers({
  draft,
  onPick,
}: {
  draft: ModelDraft;
  onPick: (draft: ModelDraft) => void;
}): ReactNode {
  const servers = useHostQuery('model.findLocal', {}).data ?? [];
  return servers
    .filter(({ provider }) => provider !== draft.provider)
    .map(({ provider, baseUrl, models: [model = ''] }) => (
      <p key={provider} className="flex items-center gap-2 rounded-lg border px-3 py-2">
        <HardDrive />
        <span className="flex-1">{t('running', { name: providerName(provider) })}</span>
        <Button onClick={() => onPick({ provider, baseUrl, key: '', model })}>
          {t('useServer', { name: providerName(provider) })}
        </Button>
      </p>
    ));
}
