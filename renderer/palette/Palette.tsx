import { Command as Cmdk } from 'cmdk';
import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { SHORTCUTS } from '#shared/shortcuts.ts';
import { desktop } from '../desktop.ts';
import { attempt } from '../host.ts';
import type { Command } from './command.ts';
import { allCommands, searchAll } from './registry.ts';
import { formatShortcut, isPressed } from './shortcut.ts';
import { togglePalette, usePalette } from './store.ts';
import { t } from './strings.ts';

const SEARCH_DELAY_MS = 120;

const run = (command: Command): void => void attempt(Promise.resolve(command.run()));

function Finder(): ReactNode {
  const [query, setQuery] = useState('');
  const [found, setFound] = useState({ query, commands: [] as Command[] });
  const [chosen, setChosen] = useState('');
  useEffect(() => {
    if (!query.trim()) return undefined;
    let wanted = true;
    const search = (): void =>
      void searchAll(query.trim()).then((commands) => wanted && setFound({ query, commands }));
    const timer = setTimeout(search, SEARCH_DELAY_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [query]);

  const words = query.toLowerCase().split(/\s+/);
  const commands = [
    ...allCommands().filter(({ title, detail = '' }) =>
      words.every((word) => `${title} ${detail}`.toLowerCase().includes(word)),
    ),
    ...(found.query === query ? found.commands : []),
  ];

  return (
    <Cmdk.Dialog
      open
      loop
      onOpenChange={togglePalette}
      label={t('title')}
      shouldFilter={false}
      vimBindings={false}
      value={(commands.find(({ id }) => id === chosen) ?? commands[0])?.id ?? ''}
      onValueChange={setChosen}
      overlayClassName="fixed inset-0 z-50 bg-black/40"
      contentClassName="floating fixed top-[12vh] left-1/2 w-xl max-w-[92vw] -translate-x-1/2"
    >
      <div className="flex items-center gap-2 border-b px-3">
        <Search className="text-dim" />
        <Cmdk.Input
          value={query}
          onValueChange={setQuery}
          placeholder={t('placeholder')}
          className="h-11 flex-1 text-base outline-none"
        />
      </div>
      <Cmdk.List label={t('results')} className="max-h-[56vh] scroll-py-1 overflow-y-auto p-1">
        {commands.map((command) => (
          <Cmdk.Item
            key={command.id}
            value={command.id}
            className="choice h-8"
            onSelect={() => {
              togglePalette();
              run(command);
            }}
          >
            <command.icon className="text-dim" />
            <span className="truncate">{command.title}</span>
            <span className="min-w-0 flex-1 truncate text-xs text-dim">{command.detail}</span>
            {command.shortcut && (
              <kbd className="font-sans text-xs text-dim">{formatShortcut(command.shortcut)}</kbd>
            )}
          </Cmdk.Item>
        ))}
      </Cmdk.List>
      {commands.length === 0 && found.query === query && (
        <p className="p-5 text-center text-dim">{t('nothing')}</p>
      )}
    </Cmdk.Dialog>
  );
}

/** The command palette, and the shortcuts and menu items that run its commands without it. */
export function Palette(): ReactNode {
  useEffect(() => {
    const toggle = {
      id: 'palette',
      title: t('title'),
      icon: Search,
      shortcut: SHORTCUTS.palette,
      run: togglePalette,
    };
    const find = (test: (command: Command) => unknown): Command | undefined =>
      [toggle, ...allCommands()].find(test);
    const onKey = (event: KeyboardEvent): void => {
      if (event.defaultPrevented || event.repeat || !(event.ctrlKey || event.metaKey || event.altKey)) return;
      const command = find(({ shortcut }) => shortcut && isPressed(shortcut, event));
      if (!command) return;
      event.preventDefault();
      run(command);
    };
    addEventListener('keydown', onKey);
    const stop = desktop.on((event) => {
      const command = event.type === 'command' && find(({ id }) => id === event.id);
      if (command) run(command);
    });
    return () => {
      removeEventListener('keydown', onKey);
      stop();
    };
  }, []);
  return usePalette().open && <Finder />;
}
