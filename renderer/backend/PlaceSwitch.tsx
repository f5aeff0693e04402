import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BackendChoice } from '#shared/api/backends.ts';
import { changeDraft, useChatDraft } from '../chat/drafts.ts';
import { perform, useHostQuery } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { t } from './strings.ts';
import { iconOf, labelOf, usePreparation } from './Where.tsx';

const nameOf = ({ backend, machine }: BackendChoice): string => machine ?? labelOf(backend);

/** Says where a chat works, and moves it. */
export function PlaceSwitch(chat: { profile: string; session?: string }): ReactNode {
  const { profile, session } = chat;
  const { data: places } = useHostQuery(
    'backend.places',
    { profile, session },
    (event) =>
      event.type === 'profiles.changed' || (event.type === 'session.changed' && event.session.id === session),
  );
  const { place: planned } = useChatDraft({ profile, session });
  const preparation = usePreparation(profile);
  if (!places) return null;

  const current = places.find((place) => (planned && !session ? place.id === planned : place.current));
  const name = current ? nameOf(current) : t('gone');
  const choose = ({ id, own }: BackendChoice): void => {
    if (session) void perform('backend.switch', { profile, session, place: id });
    else changeDraft({ profile, session }, { place: own ? undefined : id });
  };
  const trigger = (
    <Button
      variant="ghost"
      icon={iconOf(current?.backend ?? 'ssh')}
      aria-label={t('runsOnPlace', { place: name })}
      title={preparation}
    >
      <span className="max-w-40 truncate">{preparation ?? name}</span>
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {places.map((place) => (
        <MenuItem key={place.id} icon={iconOf(place.backend)} onSelect={() => choose(place)}>
          <span className="flex-1 truncate">{nameOf(place)}</span>
          {place.own && <span className="text-xs text-dim">{t('usual')}</span>}
          <Check className={place === current ? '' : 'invisible'} />
        </MenuItem>
      ))}
    </Menu>
  );
}
