import { Copy, KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import type { Phrase } from '#shared/refusal.ts';
import { MASK } from '#shared/settings.ts';
import { perform } from '../host.ts';
import { say } from '../i18n.ts';
import { useRoute } from '../navigation.ts';
import { Button } from '../ui/Button.tsx';
import { formatList } from '../ui/format.ts';
import { Notice } from '../ui/Section.tsx';
import { useBusy } from '../ui/submit.ts';
import { cloneAgent } from './actions.ts';
import { useFreshClone } from './store.ts';
import { t } from './strings.ts';

interface CloneButtonProps {
  profile: string;
  whole?: boolean;
  /** In a narrow window it gives up its words. */
  crowded?: boolean;
}

/** Copies the agent in one click, and opens the copy's settings. A `whole` copy has its memory and history too. */
export function CloneButton({ profile, whole = false, crowded }: CloneButtonProps): ReactNode {
  const [busy, start] = useBusy();
  return (
    <Button
      icon={Copy}
      title={crowded ? t('clone') : undefined}
      busy={busy}
      onClick={() => start(() => cloneAgent(profile, whole))}
    >
      <span className={crowded ? 'max-lg:sr-only' : undefined}>{t(whole ? 'cloneAll' : 'clone')}</span>
    </Button>
  );
}

const listed = (phrases: Phrase[]): string => formatList(phrases.map(say));

export function CloneNote({ profile }: { profile: ProfileDetail }): ReactNode {
  const { clone } = useFreshClone();
  // For a moment during a renaming, `profile` has the new name and the note the old.
  const shown = useRoute((route) => 'profile' in route && route.profile);
  if (clone?.name !== shown) return null;

  const lines = [t(clone.whole ? 'copiedAll' : 'copied', { list: listed(clone.copied) })];
  if (clone.withheld.length > 0) lines.push(t('withheld', { list: listed(clone.withheld) }));
  if (clone.keysDropped) lines.push(t('keysDropped'));
  const hasKeys = profile.secrets.length > 0 || JSON.stringify(profile.settings).includes(MASK);

  const dropKeys = async (): Promise<void> => {
    if ((await perform('secret.clear', { profile: profile.name })) === undefined) return;
    useFreshClone.setState((now) => ({ clone: now.clone && { ...now.clone, keysDropped: true } }));
  };

  return (
    <Notice title={t('cloneOf', { name: clone.source })} lines={lines}>
      {hasKeys && !clone.keysDropped && (
        <Button icon={KeyRound} onClick={dropKeys}>
          {t('dropKeys')}
        </Button>
      )}
      <Button onClick={() => useFreshClone.setState({ clone: null })}>{t('dismiss')}</Button>
    </Notice>
  );
}
