import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import type { UndoChoice } from '#shared/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogActions } from '../ui/Dialog.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Loaded } from '../ui/States.tsx';
import { useSubmit } from '../ui/submit.ts';
import { type Changer, undoFiles, useUndoChoices } from './changes.ts';
import { t } from './strings.ts';
import { canTick, UndoChoices } from './UndoChoices.tsx';

interface UndoDialogProps {
  of: Changer;
  /** The one file that it is about, if the person has picked one. */
  only?: string;
  close: () => void;
}

function UndoDialog({ of, only, close }: UndoDialogProps): ReactNode {
  const query = useUndoChoices(of);
  const [changed, setChanged] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [isOutdated, setOutdated] = useState(false);
  const choices = (query.data ?? []).filter(({ path }) => path === (only ?? path));
  const isTicked = (choice: UndoChoice): boolean =>
    canTick(choice) && (changed.get(choice.path) ?? (only ? !choice.conflict : choice.ticked));
  const chosen = choices.filter(isTicked);

  const form = useSubmit(chosen.length > 0, async () => {
    const paths = chosen.map(({ path }) => path);
    const force = chosen.some(({ conflict }) => conflict === 'edited');
    const { undone, conflicts } = await undoFiles(of, { paths, force });
    setOutdated(conflicts.length > 0);
    if (conflicts.length === 0) {
      toast.success(t('wasUndone', { count: Math.min(undone.length, paths.length) }));
      return close();
    }
    // The folder has changed since it was listed. Those files have to be ticked anew.
    setChanged(new Map([...changed, ...conflicts.map(({ path }) => [path, false] as const)]));
    query.reload();
  });

  const title = only ? t('undoFileTitle', { path: only }) : t('id' in of ? 'undoTitle' : 'undoTurnTitle');
  return (
    <Dialog title={title} description={t('undoHint')} wide={!only} onClose={close}>
      <Loaded query={query}>
        {() => (
          <UndoChoices
            choices={choices}
            isTicked={isTicked}
            onTick={(some, ticked) =>
              setChanged(new Map([...changed, ...some.map(({ path }) => [path, ticked] as const)]))
            }
          />
        )}
      </Loaded>
      <DialogActions error={form.error ?? (isOutdated ? t('undoOutdated') : null)}>
        <Button variant="primary" busy={form.busy} disabled={!form.ready} onClick={form.submit}>
          {form.ready ? t('undoCount', { count: chosen.length }) : t('undo')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

/** Lets the person choose which files go back. */
export const undo = (of: Changer, only?: string): void =>
  showOverlay((close) => <UndoDialog of={of} only={only} close={close} />);
