import { clsx } from 'clsx';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunOutcome, TaskDetail, TaskRun } from '#shared/board.ts';
import { RAN_UNSANDBOXED } from '#shared/sandbox.ts';
import { defineStrings, say } from '../../i18n.ts';
import { Agent } from '../../team/Agent.tsx';
import { Markdown } from '../../transcript/Markdown.tsx';
import { formatDuration, formatTime } from '../../ui/format.ts';
import { Empty } from '../../ui/States.tsx';
import { t } from './strings.ts';

export const outcomeName = defineStrings<RunOutcome>('outcome', {
  completed: ['Finished', '已完成'],
  changes_requested: ['Asked for changes', '要求修改'],
  blocked: ['Blocked', '受阻'],
  parked: ['Paused to wait', '暂停等待'],
  waiting: ['Waited for other tasks', '等待其他任务'],
  stopped: ['Stopped', '已停止'],
  reassigned: ['Handed over', '已转交'],
  interrupted: ['Interrupted', '被中断'],
  rate_limited: ['Waited for the provider', '等待服务商恢复'],
  failed: ['Failed', '失败'],
  crashed: ['Crashed', '崩溃'],
  stalled: ['Stalled', '卡住'],
  timed_out: ['Ran out of time', '超时'],
  protocol_violation: ['Ended without a result', '未提交结果就结束'],
});

function Run({ run, number }: { run: TaskRun; number: number }): ReactNode {
  const { outcome, phrase: error, summary, startedAt, endedAt } = run;
  const facts = [
    t(run.role === 'review' ? 'reviewRun' : 'run', { number }),
    formatTime(startedAt),
    endedAt !== null && formatDuration(endedAt - startedAt),
    run.pid !== null && t('process', { pid: run.pid }),
  ];
  const tone = outcome === null ? 'text-accent' : outcome === 'completed' ? 'text-good' : 'text-dim';
  return (
    <li className="space-y-1.5 rounded-lg border p-3">
      <div className="flex items-center justify-between gap-2 font-medium">
        <Agent name={run.profile} />
        <span className={clsx('shrink-0', error ? 'text-danger' : tone)}>
          {outcome === null ? t('running') : outcomeName(outcome)}
        </span>
      </div>
      <p className="text-xs text-dim">{facts.filter(Boolean).join(' · ')}</p>
      {run.unsandboxed && <p className="text-xs text-attention">{say(RAN_UNSANDBOXED)}</p>}
      {error && <p className="wrap-anywhere whitespace-pre-wrap">{say(error)}</p>}
      {summary && <Markdown text={summary} />}
    </li>
  );
}

export function Runs({ detail: { runs } }: { detail: TaskDetail }): ReactNode {
  if (runs.length === 0) return <Empty icon={Play} title={t('noRuns')} hint={t('noRunsHint')} />;
  return (
    <ol className="space-y-2 p-4">
      {runs.map((run, index) => <Run key={run.id} run={run} number={index + 1} />).reverse()}
    </ol>
  );
}
