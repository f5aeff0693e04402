import { type LucideIcon, Search, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Route } from '#shared/desktop.ts';
import { SHORTCUTS } from '#shared/shortcuts.ts';
import { useInbox } from '../inbox/store.ts';
import { navigate, useRoute } from '../navigation.ts';
import { formatShortcut } from '../palette/shortcut.ts';
import { togglePalette } from '../palette/store.ts';
import { TeamList } from '../team/TeamList.tsx';
import { SpentToday } from '../usage/SpentToday.tsx';
import { PLACES } from './places.ts';
import { t } from './strings.ts';

interface PlaceProps {
  to: Route;
  icon: LucideIcon;
  label: string;
  count?: number;
}

function Place({ to, icon: Icon, label, count = 0 }: PlaceProps): ReactNode {
  const current = useRoute((route) => route.screen === to.screen);
  return (
    <button
      type="button"
      aria-current={current ? 'page' : undefined}
      className="flex h-8 shrink-0 items-center gap-2 rounded-md px-2 hover:bg-hover aria-[current]:bg-hover short:h-7"
      onClick={() => navigate(to)}
    >
      <Icon /> {label}
      {count > 0 && (
        <span className="ml-auto rounded-full bg-attention-soft px-1.5 text-xs font-semibold text-attention">
          {count}
        </span>
      )}
    </button>
  );
}

export function Sidebar(): ReactNode {
  const waiting = useInbox((inbox) => inbox.items.length);
  return (
    <nav
      aria-label={t('sidebar')}
      className="flex w-48 shrink-0 flex-col gap-px border-r bg-sidebar p-2 select-none lg:w-56"
    >
      <button
        type="button"
        className="control mt-1 mb-2 flex h-8 shrink-0 items-center gap-2 px-2! text-dim hover:text-ink"
        onClick={togglePalette}
      >
        <Search /> {t('search')}
        <kbd className="ml-auto font-sans text-xs">{formatShortcut(SHORTCUTS.palette)}</kbd>
      </button>
      {PLACES.map(({ screen, icon }) => (
        <Place
          key={screen}
          to={{ screen }}
          icon={icon}
          label={t(screen)}
          count={screen === 'inbox' ? waiting : 0}
        />
      ))}
      <TeamList />
      <SpentToday />
      <Place to={{ screen: 'settings' }} icon={Settings} label={t('settings')} />
    </nav>
  );
}
