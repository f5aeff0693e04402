import { clsx } from 'clsx';
import { ClipboardCheck, File, FileImage, FileSpreadsheet, FileText, type LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type DocumentKind, documentKindOf } from '#shared/documents.ts';
import { PERSON } from '#shared/profile.ts';
import { shortened, squeezed } from '#shared/text.ts';
import type { Deliverable } from '#shared/workspace.ts';
import { nameOf } from '../team/Agent.tsx';
import { Markdown } from '../transcript/Markdown.tsx';
import { Button } from '../ui/Button.tsx';
import { showPreview } from './preview/PreviewDialog.tsx';
import { useApprovals, useDeliverables } from './queries.ts';
import { t } from './strings.ts';

const MOST_SHOWN = 6;
const NOTE_LENGTH = 400;

const ICONS: Record<DocumentKind | 'other', LucideIcon> = {
  pdf: FileText,
  prose: FileText,
  old: FileText,
  notebook: FileText,
  other: File,
  sheets: FileSpreadsheet,
  image: FileImage,
};

/** Beside a file's button, its whole path is only noise. */
export const withShortPaths = (text: string, files: Deliverable[]): string =>
  files.reduce(
    (result, { location, path }) => (location ? result.replaceAll(location, () => path) : result),
    text,
  );

export function Deliverables({ files, className }: { files: Deliverable[]; className?: string }): ReactNode {
  const [shown, setShown] = useState(MOST_SHOWN);
  if (files.length === 0) return null;
  return (
    <div role="group" aria-label={t('results')} className={clsx('flex flex-wrap gap-1.5', className)}>
      {files.slice(0, shown).map((file) => (
        <Button
          key={`${file.task}/${file.area}/${file.path}`}
          icon={ICONS[documentKindOf(file.path) ?? 'other']}
          title={file.path}
          className="max-w-full"
          onClick={() => showPreview(file.task, file)}
        >
          <span className="truncate">{file.path}</span>
        </Button>
      ))}
      {files.length > shown && (
        <Button variant="ghost" onClick={() => setShown(Infinity)}>
          {t('others', { count: files.length - shown })}
        </Button>
      )}
    </div>
  );
}

/** For a list, where the agent's own summary would otherwise stand unanswered. */
export function ReviewerNote({ id, className }: { id: string; className?: string }): ReactNode {
  const { by, note } = useApprovals(id).find(({ task }) => task === id) ?? {};
  if (!by || by === PERSON || !note) return null;
  return (
    <p role="note" className={clsx('flex gap-1.5 text-dim', className)}>
      <ClipboardCheck className="mt-0.5" />
      <span className="min-w-0 wrap-anywhere">
        {t('approvedWith', { name: nameOf(by), note: shortened(squeezed(note), NOTE_LENGTH) })}
      </span>
    </p>
  );
}

/** What a task or a goal has handed in: its files first, then its words, then its reviewers'. */
export function Result({ id, summary }: { id: string; summary: string }): ReactNode {
  const files = useDeliverables(id);
  const approvals = useApprovals(id).filter(({ task, note }) => task === id || note);
  return (
    <>
      <Deliverables files={files} />
      <Markdown text={withShortPaths(summary, files)} />
      {approvals.map(({ task, title, by, note }) => (
        <div key={task} role="note" className="space-y-1 border-t pt-2">
          <p className="flex items-center gap-1.5 text-xs text-dim">
            <ClipboardCheck /> {t(task === id ? 'approved' : 'approvedTask', { name: nameOf(by), title })}
          </p>
          {note && <Markdown text={withShortPaths(note, files)} />}
        </div>
      ))}
    </>
  );
}
