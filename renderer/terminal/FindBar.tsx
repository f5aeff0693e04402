import type { SearchAddon } from '@xterm/addon-search';
import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { IconButton } from '../ui/Button.tsx';
import { Input } from '../ui/Input.tsx';
import { matchColours } from './colours.ts';
import { t } from './strings.ts';

export function FindBar({ search, onClose }: { search: SearchAddon; onClose: () => void }): ReactNode {
  const [query, setQuery] = useState('');
  const [found, setFound] = useState({ resultIndex: -1, resultCount: 0 });
  useEffect(() => {
    const listening = search.onDidChangeResults(setFound);
    return () => {
      listening.dispose();
      search.clearDecorations();
    };
  }, [search]);

  // The newest output is at the bottom, so a search goes upwards.
  const up = (text = query): boolean => search.findPrevious(text, { decorations: matchColours() });
  const down = (): boolean => search.findNext(query, { decorations: matchColours() });
  const count =
    found.resultCount > 0
      ? t('matches', { index: found.resultIndex + 1, total: found.resultCount })
      : t('noMatches');

  return (
    <search className="floating absolute top-1.5 right-5 flex items-center gap-0.5 p-1">
      <Input
        autoFocus
        aria-label={t('find')}
        placeholder={t('find')}
        className="h-7! w-48!"
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          up(target.value);
        }}
        onEnter={() => up()}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && event.shiftKey) down();
          if (event.key !== 'Escape') return;
          event.stopPropagation();
          onClose();
        }}
      />
      <output className="min-w-18 px-1.5 text-xs whitespace-nowrap text-dim tabular-nums">
        {query && count}
      </output>
      <IconButton data-repeats icon={ChevronUp} label={t('previous')} onClick={() => up()} />
      <IconButton data-repeats icon={ChevronDown} label={t('next')} onClick={down} />
      <IconButton icon={X} label={t('closeFind')} onClick={onClose} />
    </search>
  );
}
