import { toast } from 'sonner';
import type { HostEvent } from '#shared/api/events.ts';
import { say } from '../i18n.ts';
import { useRoute } from '../navigation.ts';
import { nameOf } from '../team/Agent.tsx';
import { openChat } from './place.ts';
import { t } from './strings.ts';

const SHOWN_MS = 20_000;

/** A chat that is on screen shows its failure itself. */
export function tellOfFailedChat({
  profile,
  session,
  title,
  error,
}: HostEvent & { type: 'chat.failed' }): void {
  const route = useRoute.getState();
  if (route.screen === 'chat' && route.profile === profile && route.session === session) return;
  toast.error(t('failedElsewhere', { name: nameOf(profile), title }), {
    id: `failed ${session}`,
    description: say(error),
    duration: SHOWN_MS,
    action: { label: t('open'), onClick: () => openChat(profile, session) },
  });
}
