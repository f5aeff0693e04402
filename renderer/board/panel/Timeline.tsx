// Events, comments and what each of the task's agents said and did, in the order in which it happened.
import { type ReactNode, useEffect, useState } from 'react';
import type { Comment, TaskDetail, TaskRun } from '#shared/board.ts';
import type { Transcript } from '#shared/session.ts';
import { Agent } from '../../team/Agent.tsx';
import { ShownSession } from '../../transcript/contexts.ts';
import { Live } from '../../transcript/Live.tsx';
import { Log } from '../../transcript/Log.tsx';
import { Markdown } from '../../transcript/Markdown.tsx';
import { MessageView } from '../../transcript/MessageView.tsx';
import { followTranscript } from '../../transcript/useTranscript.ts';
import { formatTime } from '../../ui/format.ts';
import { Answering } from './Answering.tsx';
import { EventLine } from './EventLine.tsx';
import { t } from './strings.ts';

interface Entry {
  key: string;
  at: number;
  node: ReactNode;
}

/** One for each agent that has worked on the task. One that was deleted with its agent is left out. */
function useTranscripts(runs: TaskRun[]): Transcript[] {
  const [loaded, setLoaded] = useState<Record<string, Transcript | undefined>>({});
  const sessions = [...new Set(runs.map(({ profile, session }) => `${profile}/${session}`))].join();
  useEffect(() => {
    const stops = (sessions ? sessions.split(',') : []).map((key) => {
      const [profile = '', session = ''] = key.split('/');
      return followTranscript(profile, session, ({ data }) =>
        setLoaded((all) => ({ ...all, [session]: data })),
      );
    });
    return () => stops.forEach((stop) => stop());
  }, [sessions]);
  return Object.values(loaded).filter((transcript) => transcript !== undefined);
}

function Description({ text }: { text: string }): ReactNode {
  return (
    <div className="px-1 pt-1 pb-2">
      <Markdown text={text} />
    </div>
  );
}

function CommentView({ comment: { author, body, createdAt } }: { comment: Comment }): ReactNode {
  return (
    <div className="py-1">
      <div className="space-y-1 rounded-lg bg-well px-2.5 py-2">
        <p className="flex items-center justify-between gap-2 font-medium">
          <Agent name={author} />
          <time className="shrink-0 text-xs font-normal text-dim">{formatTime(createdAt)}</time>
        </p>
        <Markdown text={body} />
      </div>
    </div>
  );
}

/** Of entries with one time, a comment precedes the move that it explains, and a run's start its first message. */
const entriesOf = ({ task, comments, events, runs }: TaskDetail, transcripts: Transcript[]): Entry[] =>
  [
    ...(task.body ? [{ key: 'body', at: 0, node: <Description text={task.body} /> }] : []),
    ...comments.map((it) => ({
      key: `comment ${it.id}`,
      at: it.createdAt,
      node: <CommentView comment={it} />,
    })),
    ...events
      .filter(({ kind }) => kind !== 'commented')
      .map((it) => ({ key: `event ${it.id}`, at: it.createdAt, node: <EventLine event={it} runs={runs} /> })),
    ...transcripts.flatMap(({ session, messages }) =>
      messages.map((it) => ({
        key: `${session.id} ${it.id}`,
        at: it.createdAt,
        node: (
          <ShownSession value={session}>
            <MessageView message={it} />
          </ShownSession>
        ),
      })),
    ),
  ].sort((a, b) => a.at - b.at);

export function Timeline({ detail }: { detail: TaskDetail }): ReactNode {
  const transcripts = useTranscripts(detail.runs);
  const live = transcripts.find(({ session }) => session.state === 'running');
  return (
    <Log
      label={t('timeline')}
      className="px-1 py-2"
      rows={entriesOf(detail, transcripts)}
      render={({ key, node }) => <div key={key}>{node}</div>}
    >
      {live && <Live transcript={live} />}
      <Answering detail={detail} transcripts={transcripts} />
    </Log>
  );
}
