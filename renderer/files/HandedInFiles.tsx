import { File } from 'lucide-react';
import type { ReactNode } from 'react';
import { navigate } from '../navigation.ts';
import { Button } from '../ui/Button.tsx';
import { describeChanges } from './ChangeList.tsx';
import { showPreview } from './preview/PreviewDialog.tsx';
import { useFiles, useReceipt } from './queries.ts';
import { t } from './strings.ts';
import { VerdictMark } from './Verdict.tsx';

const MOST_SHOWN = 6;

/** The checks' verdict, and what cannot be opened because it is gone. */
export function ReceiptLine({ id }: { id: string }): ReactNode {
  const { data: receipt } = useReceipt(id);
  if (!receipt) return null;
  const { verdict, files } = receipt;
  const deleted = files.filter(({ kind, state }) => kind === 'deleted' && state !== 'undone');
  const names = deleted.slice(0, MOST_SHOWN).map(({ path }) => path);
  if (deleted.length > MOST_SHOWN) names.push('…');
  return (
    <>
      <p className="flex flex-wrap gap-x-2">
        <VerdictMark verdict={verdict} />
        {files.length > 0 && <span className="text-dim">{describeChanges(files)}</span>}
      </p>
      {deleted.length > 0 && (
        <p className="line-clamp-2 wrap-anywhere text-danger">
          {t('deletedFiles', { count: deleted.length, names: names.join(', ') })}
        </p>
      )}
    </>
  );
}

/** What a reviewer should look at: the files that the agent named as results, then the others that it changed. */
export function HandedInFiles({ id }: { id: string }): ReactNode {
  const files = useFiles(id).data?.files ?? [];
  const changed = new Set(useReceipt(id).data?.files.map(({ path }) => path));
  const results = files.filter(({ artifact }) => artifact);
  const all = [
    ...results,
    ...files.filter(
      ({ area, path }) =>
        area === 'workspace' && changed.has(path) && !results.some((it) => it.path === path),
    ),
  ];
  if (all.length === 0) return null;
  return (
    <div role="group" aria-label={t('files')} className="flex flex-wrap gap-1.5">
      {all.slice(0, MOST_SHOWN).map((file) => (
        <Button
          key={`${file.area}/${file.path}`}
          icon={File}
          title={file.path}
          className="max-w-full"
          onClick={() => showPreview(id, file)}
        >
          <span className="truncate">{file.path}</span>
        </Button>
      ))}
      {all.length > MOST_SHOWN && (
        <Button variant="ghost" onClick={() => navigate({ screen: 'board', task: id })}>
          {t('others', { count: all.length - MOST_SHOWN })}
        </Button>
      )}
    </div>
  );
}
