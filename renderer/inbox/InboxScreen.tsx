import { ArrowUpRight, Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Task } from '#shared/board.ts';
import type { RankedItem } from '#shared/inbox.ts';
import { showBoard } from '../board/store.ts';
import { useHostQuery } from '../host.ts';
import { navigate } from '../navigation.ts';
import { NotificationsNotice } from '../settings/NotificationsNotice.tsx';
import { useProfile } from '../team/store.ts';
import { Avatar } from '../ui/Avatar.tsx';
import { Button } from '../ui/Button.tsx';
import { Gradually } from '../ui/Gradually.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Empty, ErrorState, Loaded, Loading } from '../ui/States.tsx';
import { TimeAgo } from '../ui/Time.tsx';
import { Digest, hasNews } from './Digest.tsx';
import { InboxCard } from './InboxCard.tsx';
import { useInbox } from './store.ts';
import { t } from './strings.ts';

function TaskLink({ id }: { id: string }): ReactNode {
  const { data } = useHostQuery('task.show', { id });
  return (
    <Button
      variant="ghost"
      className="min-w-0 shrink!"
      onClick={() => navigate({ screen: 'board', task: id })}
    >
      <span className="truncate">{data?.task.title ?? t('openTask')}</span>
      <ArrowUpRight />
    </Button>
  );
}

function Entry({ item }: { item: RankedItem }): ReactNode {
  const profile = useProfile(item.profile);
  const { task, session } = (item.kind === 'proposal' && item.detail.from) || item;
  return (
    <li className="space-y-1">
      <div className="flex items-center gap-2">
        {profile && <Avatar profile={profile} />}
        <span className="font-medium">{profile?.displayName}</span>
        {task && <TaskLink id={task} />}
        {!task && profile && !(item.kind === 'failure' && item.detail.schedule) && (
          <Button
            variant="ghost"
            onClick={() => navigate({ screen: 'chat', profile: profile.name, session: session ?? undefined })}
          >
            {t('openChat')} <ArrowUpRight />
          </Button>
        )}
        <span className="ml-auto shrink-0 text-xs text-dim">
          {item.frees > 1 && `${t('frees', { count: item.frees })} · `}
          <TimeAgo time={item.createdAt} />
        </span>
      </div>
      <InboxCard item={item} />
    </li>
  );
}

/** Blocked tasks that ask nothing: those that the person set aside, or that an import paused. */
function Held({ tasks }: { tasks: Task[] }): ReactNode {
  const [first] = tasks;
  return (
    first && (
      <p className="flex items-center justify-between gap-3 rounded-lg bg-well py-2 pr-2 pl-3">
        {t('held', { count: tasks.length })}
        <Button onClick={() => showBoard(first.board)}>{t('showHeld')}</Button>
      </p>
    )
  );
}

function Entries(): ReactNode {
  const { items, loaded, error } = useInbox();
  const digest = useHostQuery('inbox.digest', {}, ['inbox.changed', 'tasks.changed', 'schedules.changed']);
  const blocked = useHostQuery('task.list', { status: 'blocked' }, ['tasks.changed', 'board.changed']);
  const held = (blocked.data ?? []).filter(({ id }) => !items.some(({ task }) => task === id));
  const isClear = items.length + held.length === 0;
  const news = digest.data && hasNews(digest.data) && digest.data;
  if (error) return <ErrorState error={error} retry={() => location.reload()} />;
  if (!loaded) return <Loading />;
  if (isClear && !news)
    return (
      <Loaded query={digest}>{() => <Empty icon={Inbox} title={t('empty')} hint={t('emptyHint')} />}</Loaded>
    );
  return (
    <div className="mx-auto w-full max-w-3xl space-y-8 p-5">
      <section aria-label={t('needsYou')} className="space-y-2">
        <h2 className="caption">{t('needsYou')}</h2>
        {isClear && <p className="rounded-lg bg-well p-3 text-dim">{t('empty')}</p>}
        <ul className="space-y-5 empty:hidden">
          <Gradually step={6}>
            {items.map((item) => (
              <Entry key={item.id} item={item} />
            ))}
          </Gradually>
        </ul>
        <Held tasks={held} />
      </section>
      {digest.error && <ErrorState error={digest.error} retry={digest.reload} />}
      {news && <Digest digest={news} />}
    </div>
  );
}

export function InboxScreen(): ReactNode {
  return (
    <>
      <ScreenHeader title={t('title')} />
      <div className="flex flex-1 flex-col overflow-y-auto">
        <NotificationsNotice />
        <Entries />
      </div>
    </>
  );
}
