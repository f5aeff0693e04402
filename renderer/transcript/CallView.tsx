import { clsx } from 'clsx';
import { LoaderCircle } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { mishapOf } from '#shared/calls.ts';
import type { ToolCall } from '#shared/session.ts';
import { SubagentTree } from '../subagents/SubagentTree.tsx';
import { useTitles } from '../task-titles.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { formatDuration } from '../ui/format.ts';
import { Elapsed } from '../ui/Time.tsx';
import { Diff, DiffCount } from './Diff.tsx';
import { Fold } from './Fold.tsx';
import { Images } from './Images.tsx';
import { t } from './strings.ts';
import { inWords, lookOf } from './tools.ts';

const NOTABLE_MS = 1000;

function Outcome({ call: { state, result, startedAt, finishedAt } }: { call: ToolCall }): ReactNode {
  if (state === 'started') {
    return (
      <span className="flex items-center gap-1.5">
        {startedAt && <Elapsed since={startedAt} />}
        <LoaderCircle role="img" aria-label={t('started')} className="animate-spin" />
      </span>
    );
  }
  if (state !== 'finished')
    return <span className={clsx(state === 'awaiting' && 'text-attention')}>{t(state)}</span>;
  const display = result?.display;
  const mishap = mishapOf(result);
  if (mishap && mishap !== 'failed') return t(mishap);
  if (mishap) {
    const code = display?.kind === 'command' && display.exitCode;
    return <span className="text-danger">{code ? t('exitCode', { code }) : t('failed')}</span>;
  }
  if (display?.kind === 'diff') return <DiffCount patch={display.patch} />;
  if (display?.kind === 'lines') return t('lines', { count: display.count });
  const took = startedAt && finishedAt ? finishedAt - startedAt : 0;
  return took >= NOTABLE_MS && formatDuration(took);
}

/** A model's arguments may have been cut off, and are then shown as they came. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function Value({ value }: { value: unknown }): ReactNode {
  if (typeof value !== 'object' || value === null)
    return <div className="font-mono wrap-anywhere whitespace-pre-wrap">{String(value)}</div>;
  if (Array.isArray(value)) {
    return (
      <div className="space-y-1">
        {value.map((item, position) => (
          <Value key={position} value={item} />
        ))}
      </div>
    );
  }
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-3">
      {Object.entries(value).map(([name, each]) => (
        <Fragment key={name}>
          <dt className="text-dim">{inWords(name)}</dt>
          <dd className="min-w-0">
            <Value value={each} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

function Detail({ call: { arguments: args, result } }: { call: ToolCall }): ReactNode {
  if (result?.display?.kind === 'diff') return <Diff {...result.display} />;
  return (
    <>
      <div className="divide-y overflow-hidden rounded-lg border bg-well text-xs/5">
        {!/^\s*(\{\s*\})?\s*$/.test(args) && (
          <div tabIndex={0} className="max-h-48 overflow-y-auto px-3 py-2 -outline-offset-2">
            <Value value={parsed(args)} />
          </div>
        )}
        {result && (
          <div className="flex items-start">
            <pre
              tabIndex={0}
              className="max-h-80 flex-1 overflow-y-auto px-3 py-2 wrap-anywhere whitespace-pre-wrap -outline-offset-2"
            >
              {result.text}
            </pre>
            <CopyButton text={result.text} />
          </div>
        )}
      </div>
      <Images images={result?.images} />
    </>
  );
}

/** A tool call as one line, which opens to what was asked and what came of it. */
export function CallView({ id, call, isNext }: { id: string; call: ToolCall; isNext: boolean }): ReactNode {
  const { icon, verb, subject } = lookOf(call.name);
  const titled = useTitles(subject ? '' : call.subject);
  const line = (
    <>
      <span className="max-w-1/2 shrink-0 truncate">{verb}</span>{' '}
      {/* A long path loses its start, so that the file's name shows. */}
      <span
        dir={subject === 'path' ? 'rtl' : undefined}
        className={clsx('flex-1 truncate text-left text-ink', subject && 'font-mono text-xs')}
      >
        <bdi>{titled || call.subject}</bdi>
      </span>{' '}
      <span className="text-xs">
        {/* A call that the host makes itself is stored as queued until it has ended. */}
        {!(isNext && call.state === 'queued') && <Outcome call={call} />}
      </span>
    </>
  );
  return (
    <>
      <Fold id={id} icon={icon} line={line}>
        <Detail call={call} />
      </Fold>
      {call.result?.display?.kind === 'subagents' && <SubagentTree ids={call.result.display.ids} />}
    </>
  );
}
