import { ChevronDown, Plus, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { onDemand } from '../app/on-demand.tsx';
import { useHostQuery } from '../host.ts';
import { useTeam } from '../team/store.ts';
import { Avatar } from '../ui/Avatar.tsx';
import { IconButton } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { Sash } from './Sash.tsx';
import { openTerminal, usePane } from './store.ts';
import { t } from './strings.ts';
import { TerminalTab } from './TerminalTab.tsx';
import { useFocusReturn } from './useFocusReturn.ts';

const TerminalView = onDemand(async () => (await import('./TerminalView.tsx')).TerminalView);

/** The person's shells, docked under the main screen. Without any, it is not there. */
export function TerminalPane(): ReactNode {
  const { data: terminals = [] } = useHostQuery('terminal.list', {}, ['terminals.changed']);
  const { shown, height, chosen } = usePane();
  const profiles = useTeam((team) => team.profiles);
  const [finding, setFinding] = useState(false);
  const front = terminals.find(({ id }) => id === chosen) ?? terminals.at(-1);
  const noteFocus = useFocusReturn(shown && front !== undefined);
  if (!front) return null;

  return (
    <section
      aria-label={t('title')}
      hidden={!shown}
      onFocus={noteFocus}
      style={{ height }}
      className="relative flex max-h-[70vh] shrink-0 flex-col border-t bg-well"
    >
      <Sash height={height} />
      <div className="flex h-8.5 shrink-0 items-center gap-0.5 pr-2 pl-4 shadow-[inset_0_-1px_var(--color-line)]">
        <ul className="mr-1 flex h-full min-w-0 gap-2 overflow-x-auto">
          {terminals.map((terminal) => (
            <TerminalTab key={terminal.id} terminal={terminal} chosen={terminal === front} />
          ))}
        </ul>
        <Menu align="start" trigger={<IconButton icon={Plus} label={t('new')} />}>
          {profiles.map((profile) => (
            <MenuItem key={profile.name} onSelect={() => void openTerminal({ profile: profile.name })}>
              <Avatar profile={profile} /> {profile.displayName}
            </MenuItem>
          ))}
        </Menu>
        <IconButton
          icon={Search}
          label={t('find')}
          className="ml-auto"
          aria-pressed={finding}
          onClick={() => setFinding(!finding)}
        />
        <IconButton icon={ChevronDown} label={t('hide')} onClick={() => usePane.setState({ shown: false })} />
      </div>
      <div className="relative isolate min-h-0 flex-1">
        {terminals.map((terminal) => (
          <TerminalView
            key={terminal.id}
            terminal={terminal}
            inFront={shown && terminal === front}
            finding={finding}
            setFinding={setFinding}
          />
        ))}
      </div>
    </section>
  );
}
