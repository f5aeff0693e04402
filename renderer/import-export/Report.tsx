import { BookMarked, Bot, FolderGit2, type LucideIcon, SquareKanban } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ImportReport, LeftOut } from '#shared/api/import-export.ts';
import { DEFAULT_BOARD } from '#shared/board.ts';
import { EXPORT_PARTS, type Counts } from '#shared/export-parts.ts';
import { say } from '../i18n.ts';
import { Disclosure } from '../ui/Disclosure.tsx';
import { amountText } from '../usage/words.ts';
import { MissingKeys } from './MissingKeys.tsx';
import { partText, t } from './strings.ts';

interface LineProps {
  icon: LucideIcon;
  name: string;
  aside?: string;
  counts?: Counts;
}

function Line({ icon: Icon, name, aside, counts }: LineProps): ReactNode {
  const parts = EXPORT_PARTS.flatMap((part) =>
    counts?.[part] ? partText(part, { count: counts[part] }) : [],
  );
  return (
    <li className="flex gap-2.5 px-3 py-2">
      <Icon className="mt-0.5 shrink-0 text-dim" />
      <div className="min-w-0 wrap-anywhere">
        <span className="font-medium">{name}</span> <span className="text-xs text-dim">{aside}</span>
        <div className="text-xs text-dim">
          {parts.map((part, index) => (
            <span key={part} className="inline-block whitespace-pre">
              {index < parts.length - 1 ? `${part} · ` : part}
            </span>
          ))}
          {counts && parts.length === 0 && t('empty')}
        </div>
      </div>
    </li>
  );
}

export function LeftOutList({ leftOut }: { leftOut: LeftOut[] }): ReactNode {
  if (leftOut.length === 0) return null;
  return (
    <Disclosure
      summary={t('leftOut', { count: leftOut.flatMap(({ names }) => names).length })}
      className="font-medium"
    >
      <ul className="space-y-2 wrap-anywhere">
        {leftOut.map(({ agent, names, reason }) => (
          <li key={`${agent} ${reason.en}`}>
            <div className="text-xs text-dim">
              {agent ?? t('mainBoard')} · {say(reason)}
            </div>
            <div className="font-mono text-xs">{names.join(', ')}</div>
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}

export const addsAnything = ({ agents, boards, projects = [] }: ImportReport): boolean =>
  agents.length + boards.length + projects.length > 0;

export function Report({
  report,
  title,
  isImported,
}: {
  report: ImportReport;
  title: string;
  isImported?: boolean;
}): ReactNode {
  const { agents, boards, paused, leftOut, dailyCap, sharedMemories: memories } = report;
  const pauses = paused > 0 || agents.some(({ counts }) => counts.schedules ?? counts.channels);
  return (
    <>
      <MissingKeys keys={report.missingKeys} isImported={isImported} />
      <p role="status" className="font-medium">
        {addsAnything(report) ? title : t('nothingNew')}
      </p>
      <ul aria-label={title} className="-mt-2 divide-y rounded-lg border empty:hidden">
        {agents.map(({ name, from, counts }) => (
          <Line
            key={name}
            icon={Bot}
            name={name}
            aside={name === from ? undefined : t('renamed', { name: from })}
            counts={counts}
          />
        ))}
        {report.projects?.map((name) => (
          <Line key={name} icon={FolderGit2} name={name} />
        ))}
        {!!memories && <Line icon={BookMarked} name={t('sharedMemory')} counts={{ memories }} />}
        {boards.map(({ slug, name, counts }) => (
          <Line
            key={slug}
            icon={SquareKanban}
            name={slug === DEFAULT_BOARD ? t('mainBoard') : t('board', { name })}
            counts={counts}
          />
        ))}
      </ul>
      {pauses && <p className="rounded-lg bg-accent-soft p-3">{t('paused')}</p>}
      {dailyCap && (
        <p className="rounded-lg bg-accent-soft p-3">
          {t('capped', { cap: dailyCap.map(({ unit, limit }) => amountText(unit, limit)).join(t('or')) })}
        </p>
      )}
      <LeftOutList leftOut={leftOut} />
    </>
  );
}
