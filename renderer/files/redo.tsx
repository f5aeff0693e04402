import type { ReactNode } from 'react';
import { toast } from 'sonner';
import type { Conflict } from '#shared/workspace.ts';
import { attempt } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogActions } from '../ui/Dialog.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { useSubmit } from '../ui/submit.ts';
import { type Changer, redoFiles } from './changes.ts';
import { explainGroup, nameGroup, t } from './strings.ts';

const MOST_NAMED = 8;

const announce = (count: number): void =>
  void (count > 0 ? toast.success(t('wasRedone', { count })) : toast(t('nothingRedone')));

function RedoDialog({
  of,
  conflicts,
  close,
}: {
  of: Changer;
  conflicts: Conflict[];
  close: () => void;
}): ReactNode {
  async function goOn(force: boolean): Promise<void> {
    const { redone } = await redoFiles(of, { skipConflicts: true, force });
    announce(redone.length);
    close();
  }
  const skip = useSubmit(true, () => goOn(false));
  const replace = useSubmit(true, () => goOn(true));
  const groups = Map.groupBy(conflicts, ({ reason }) => reason);
  return (
    <Dialog title={t('redoTitle')} onClose={close}>
      {[...groups].map(([reason, files]) => (
        <section key={reason}>
          <h3 className="font-semibold">{nameGroup(reason)}</h3>
          <p className="text-xs text-dim">
            {reason === 'edited' ? t('editedSinceUndo') : explainGroup(reason)}
          </p>
          <ul className="pt-1 wrap-anywhere">
            {files.slice(0, MOST_NAMED).map(({ path }) => (
              <li key={path}>{path}</li>
            ))}
            {files.length > MOST_NAMED && (
              <li className="text-dim">{t('others', { count: files.length - MOST_NAMED })}</li>
            )}
          </ul>
        </section>
      ))}
      <DialogActions error={skip.error ?? replace.error}>
        {groups.has('edited') && (
          <Button busy={replace.busy} disabled={skip.busy} onClick={replace.submit}>
            {t('redoOver')}
          </Button>
        )}
        <Button variant="primary" busy={skip.busy} disabled={replace.busy} onClick={skip.submit}>
          {t('redoRest')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

/** Takes back the last undo. It asks only when a file has changed since. */
export async function redo(of: Changer): Promise<void> {
  const result = await attempt(redoFiles(of));
  if (!result) return;
  const { redone, conflicts } = result;
  if (conflicts.length === 0) announce(redone.length);
  else showOverlay((close) => <RedoDialog of={of} conflicts={conflicts} close={close} />);
}
