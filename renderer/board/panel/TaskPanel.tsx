import { clsx } from 'clsx';
import { FolderOpen, SquareTerminal, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import type { Task, TaskDetail } from '#shared/board.ts';
import { useHostQuery } from '../../host.ts';
import { reveal } from '../../paths.ts';
import { Agent } from '../../team/Agent.tsx';
import { openTerminal } from '../../terminal/store.ts';
import { IconButton } from '../../ui/Button.tsx';
import { formatDuration } from '../../ui/format.ts';
import { Loaded } from '../../ui/States.tsx';
import { Tabs } from '../../ui/Tabs.tsx';
import { columnOf } from '../layout.ts';
import { focusCard } from '../move/carry.ts';
import { openTask, useBoardView } from '../store.ts';
import { t as board } from '../strings.ts';
import { runToAsk } from './Answering.tsx';
import { Composer } from './Composer.tsx';
import { SECTIONS, TABS } from './parts.ts';
import { t } from './strings.ts';

function Content({ detail }: { detail: TaskDetail }): ReactNode {
  const { task, runs } = detail;
  const [chosen, choose] = useState(TABS[0].id);
  const tab = TABS.find(({ id }) => id === chosen) ?? TABS[0];
  const worked = runs.reduce((sum, { startedAt, endedAt }) => sum + (endedAt ?? startedAt) - startedAt, 0);
  const isAsking = task.waiting?.kind === 'person' && !task.reviewing;
  const facts = [
    board(columnOf(task)),
    worked >= 1000 && task.status !== 'running' && formatDuration(worked),
  ];
  // A task that is opened from the inbox or a notification brings its board along.
  useEffect(() => void useBoardView.setState({ board: task.board }), [task.board]);
  return (
    <>
      <div
        tabIndex={0}
        className={clsx(
          'min-h-14 shrink-100 space-y-2.5 overflow-y-auto px-4 pb-1 -outline-offset-2',
          isAsking ? 'max-h-[58%]' : 'max-h-[45%]',
        )}
      >
        <h2 className="text-lg leading-snug font-semibold wrap-anywhere">{task.title}</h2>
        <p className="flex items-center gap-1.5">
          <Agent name={task.assignee} />
          <span className="shrink-0 text-dim">· {facts.filter(Boolean).join(' · ')}</span>
        </p>
        {/* A short window has no room for these above a list or a form. */}
        <div className={clsx('space-y-2.5 empty:hidden', tab !== TABS[0] && 'short:hidden')}>
          {SECTIONS.map((Section, index) => (
            <Section key={index} detail={detail} />
          ))}
        </div>
      </div>
      <div className={clsx('flex min-h-0 grow flex-col', isAsking ? 'basis-28' : 'basis-44')}>
        <Tabs
          aria-label={t('task')}
          className="mx-3"
          value={tab.id}
          options={TABS.map((it) => ({ value: it.id, label: it.label(detail) }))}
          onChange={choose}
        >
          <tab.Content detail={detail} />
        </Tabs>
      </div>
      <Composer task={task} onAsk={runToAsk(detail) && (() => choose(TABS[0].id))} />
    </>
  );
}

function WorkspaceButtons({ task: { id, workspace } }: { task: Task }): ReactNode {
  return (
    workspace !== null && (
      <>
        <IconButton icon={FolderOpen} label={t('openFolder')} onClick={() => reveal(workspace)} />
        <IconButton
          icon={SquareTerminal}
          label={t('openTerminal')}
          onClick={() => void openTerminal({ task: id })}
        />
      </>
    )
  );
}

export function TaskPanel({ id }: { id: string }): ReactNode {
  const query = useHostQuery(
    'task.show',
    { id },
    (event) =>
      event.type === 'board.changed' ||
      (event.type === 'tasks.changed' &&
        event.tasks.some((task) => task.id === id || task.parents.includes(id))),
  );
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.focus(), []);

  function close(): void {
    openTask();
    focusCard(id);
  }
  // Escape in a field undoes the typing, and in a menu closes the menu.
  function onKeyDown({ key, target, defaultPrevented }: KeyboardEvent): void {
    if (key === 'Escape' && !defaultPrevented && !(target as Element).matches('input, textarea')) close();
  }

  return (
    <aside
      ref={panel}
      tabIndex={-1}
      aria-label={t('task')}
      className="flex w-[clamp(21rem,28vw,30rem)] shrink-0 flex-col border-l outline-none"
      onKeyDown={onKeyDown}
    >
      <div className="flex h-12 shrink-0 items-center pr-2.5 pl-4">
        <span className="mr-auto font-mono text-xs text-dim select-all">{id}</span>
        {query.data && <WorkspaceButtons task={query.data.task} />}
        <IconButton icon={X} label={t('close')} onClick={close} />
      </div>
      <Loaded query={query}>{(detail) => <Content detail={detail} />}</Loaded>
    </aside>
  );
}
