import { Check as Tick, Circle, GitBranch, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskDetail } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { type Check, GAPS, isAlarming, type Receipt } from '#shared/workspace.ts';
import { say } from '../i18n.ts';
import { PullRequest } from '../review/PullRequest.tsx';
import { nameOf } from '../team/Agent.tsx';
import { Fold } from '../transcript/Fold.tsx';
import { formatCost, formatCount, formatDuration } from '../ui/format.ts';
import { useReceipt } from './queries.ts';
import { t } from './strings.ts';
import { VerdictMark } from './Verdict.tsx';

function CheckLine({ check: { command, author, unsandboxed, result } }: { check: Check }): ReactNode {
  const code = result?.exitCode;
  const ending = code === undefined ? t('notRun') : code === null ? t('timedOut') : t('exit', { code });
  const line = (
    <>
      <code title={command} className="truncate text-xs text-ink">
        {command}
      </code>
      {unsandboxed && <span className="shrink-0 text-xs">{t('outside')}</span>}
      {author !== PERSON && <span className="text-xs">{t('writtenBy', { agent: nameOf(author) })}</span>}
      <span className={`ml-auto text-xs ${result && code !== 0 ? 'text-danger' : ''}`}>{ending}</span>
    </>
  );
  return (
    <Fold id={command} icon={result ? (code === 0 ? Tick : X) : Circle} line={line}>
      <pre className="text-xs wrap-anywhere whitespace-pre-wrap">
        {`$ ${command}\n${result ? result.output || t('noOutput') : ''}`}
      </pre>
    </Fold>
  );
}

export function Checks({ receipt: { verdict, checks } }: { receipt: Receipt }): ReactNode {
  return (
    <>
      <div className="-mx-1 empty:hidden">
        {checks.map((check) => (
          <CheckLine key={check.command} check={check} />
        ))}
      </div>
      {verdict === 'unchecked' && checks.length > 0 && checks.every(({ result }) => result) && (
        <p className="text-xs text-attention">{t('outdated')}</p>
      )}
    </>
  );
}

export function Gaps({ receipt: { gaps } }: { receipt: Receipt }): ReactNode {
  return gaps.map((gap) => (
    <p key={gap} className={`text-xs ${isAlarming(gap) ? 'text-attention' : 'text-dim'}`}>
      {say(GAPS[gap])}
    </p>
  ));
}

function Branch({ branch }: { branch: NonNullable<Receipt['branch']> }): ReactNode {
  return (
    <div className="flex items-center gap-1.5">
      <GitBranch className="text-dim" />
      <code title={branch.repository} className="truncate text-xs">
        {branch.name}
      </code>
    </div>
  );
}

/** Shown once the work is handed in, or a check has run. */
export function ReceiptSection({ detail: { task } }: { detail: TaskDetail }): ReactNode {
  const { data: receipt } = useReceipt(task.id);
  if (!receipt || (task.verdict === null && !task.merge && receipt.verdict !== 'failed')) return null;
  const { verdict, files, branch, ms, tokens, cost } = receipt;
  const spent = [
    formatDuration(ms),
    t('tokens', { tokens: formatCount(tokens) }),
    cost === null ? t('noPrice') : formatCost(cost),
  ];
  return (
    <section aria-label={t('receipt')} className="space-y-1.5 rounded-lg border p-3">
      <div className="flex flex-wrap items-center justify-between gap-x-2">
        <span className="font-semibold">
          <VerdictMark verdict={verdict} />
        </span>
        <span className="text-xs text-dim">{t('changed', { count: files.length })}</span>
      </div>
      <Checks receipt={receipt} />
      {ms > 0 && <p className="text-xs text-dim">{spent.join(' · ')}</p>}
      <Gaps receipt={receipt} />
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        <PullRequest task={task} receipt={receipt} />
      </div>
      {branch && <Branch branch={branch} />}
    </section>
  );
}
