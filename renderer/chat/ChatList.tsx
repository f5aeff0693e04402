import { clsx } from 'clsx';
import { ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import type { HostEvent } from '#shared/api/events.ts';
import type { SearchHit } from '#shared/api/sessions.ts';
import type { Session } from '#shared/session.ts';
import { type Query, useHostQuery } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Floating } from '../ui/Floating.tsx';
import { Input } from '../ui/Input.tsx';
import { Loaded } from '../ui/States.tsx';
import { TimeAgo } from '../ui/Time.tsx';
import { ChatMenu } from './ChatMenu.tsx';
import { type Chat, openChat } from './place.ts';
import { t } from './strings.ts';

const PAGE = 50;
const SEARCH_DELAY_MS = 120;
const RELOAD_ON: HostEvent['type'][] = ['session.changed', 'session.deleted'];

function Row({ entry, current }: { entry: Session | SearchHit; current: boolean }): ReactNode {
  const hit = 'snippet' in entry ? entry : undefined;
  return (
    <li className={clsx('flex items-center rounded-md pr-1 hover:bg-hover', current && 'bg-hover')}>
      <Popover.Close
        data-row
        aria-current={current}
        className="min-w-0 flex-1 rounded-md px-2 py-1.5 text-left -outline-offset-2"
        onClick={() => openChat(entry.profile, entry.id, hit)}
      >
        <span className="flex items-baseline gap-2">
          <span className="flex-1 truncate font-medium">{entry.title}</span>
          {entry.error && <span className="text-xs text-danger">{t('failed')}</span>}
          {entry.state === 'idle' ? (
            <TimeAgo time={entry.updatedAt} className="shrink-0 text-xs text-dim" />
          ) : (
            <span className={clsx('text-xs', entry.state === 'waiting' ? 'text-attention' : 'text-dim')}>
              {t(entry.state)}
            </span>
          )}
        </span>
        {hit?.snippet && <span className="line-clamp-2 text-xs wrap-anywhere text-dim">{hit.snippet}</span>}
      </Popover.Close>
      <ChatMenu session={entry} label={t('moreFor', { title: entry.title })} />
    </li>
  );
}

function Rows({ chat, query, none }: { chat: Chat; query: Query<Session[]>; none: string }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  return (
    <Loaded query={query}>
      {(entries) => (
        <div className="min-h-0 overflow-y-auto">
          {entries.length === 0 && <p className="p-4 text-center text-dim">{none}</p>}
          <ul>
            {entries.slice(0, shown).map((entry) => (
              <Row key={entry.id} entry={entry} current={entry.id === chat.session} />
            ))}
          </ul>
          {entries.length > shown && (
            <Button variant="ghost" className="w-full" onClick={() => setShown(shown + PAGE)}>
              {t('showMore')}
            </Button>
          )}
        </div>
      )}
    </Loaded>
  );
}

function Recent({ chat }: { chat: Chat }): ReactNode {
  const list = useHostQuery('session.list', { profile: chat.profile, source: 'chat' }, RELOAD_ON);
  return <Rows chat={chat} query={list} none={t('noChats')} />;
}

function Found({ chat, query }: { chat: Chat; query: string }): ReactNode {
  const hits = useHostQuery('session.search', { profile: chat.profile, query, source: 'chat' }, RELOAD_ON);
  return <Rows chat={chat} query={hits} none={t('noHits')} />;
}

function Finder({ chat }: { chat: Chat }): ReactNode {
  const [typed, setTyped] = useState('');
  const [query, setQuery] = useState('');
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed.trim()), SEARCH_DELAY_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  const stops = (): HTMLElement[] => [
    ...(box.current?.querySelectorAll<HTMLElement>('input, [data-row]') ?? []),
  ];
  const step = (event: KeyboardEvent): void => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const from = stops().indexOf(event.target as HTMLElement);
    if (!by || from < 0 || event.nativeEvent.isComposing) return;
    event.preventDefault();
    stops()[from + by]?.focus();
  };

  return (
    <div ref={box} className="flex min-h-0 flex-col gap-1" onKeyDown={step}>
      <Input
        type="search"
        className="shrink-0"
        aria-label={t('search')}
        placeholder={t('search')}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onEnter={() => query === typed.trim() && stops()[1]?.click()}
      />
      {query ? <Found chat={chat} query={query} /> : <Recent chat={chat} />}
    </div>
  );
}

/** The conversation's title, which opens the list of the agent's others. */
export function ChatList({ chat }: { chat: Chat }): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger
        title={t('chats')}
        className="flex h-7 min-w-0 items-center gap-1.5 rounded-md px-2 text-dim hover:bg-hover"
      >
        <span className="truncate">
          {chat.transcript?.session.title ?? t(chat.session ? 'chats' : 'newChat')}
        </span>
        <ChevronDown />
      </Popover.Trigger>
      <Floating aria-label={t('chats')} className="flex max-h-[70vh] w-md max-w-[92vw] flex-col p-1">
        <Finder chat={chat} />
      </Floating>
    </Popover.Root>
  );
}
