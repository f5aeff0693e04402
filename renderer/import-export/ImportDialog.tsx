import { FolderOpen, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ImportReport } from '#shared/api/import-export.ts';
import { host, type Query, useHostQuery } from '../host.ts';
import { pickFiles, pickFolder } from '../paths.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogActions, DialogDone } from '../ui/Dialog.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { useSubmit } from '../ui/submit.ts';
import { startImported } from './paused.ts';
import { addsAnything, Report } from './Report.tsx';
import { t } from './strings.ts';

interface Props {
  title: string;
  description: string;
  preview: Query<ImportReport>;
  run: () => Promise<ImportReport>;
  close: () => void;
  /** Where it is from, and the button that changes that. */
  source: string | undefined;
  choose: { label: string; run: () => void };
  /** In place of the preview, while there is no source. */
  invitation?: ReactNode;
}

function Imported({ report, close }: { report: ImportReport; close: () => void }): ReactNode {
  return (
    <>
      <Report report={report} title={t('added')} isImported />
      <DialogDone>
        {report.paused > 0 && (
          <Button icon={Play} onClick={async () => (await startImported()) && close()}>
            {t('startTasks', { count: report.paused })}
          </Button>
        )}
      </DialogDone>
    </>
  );
}

function ImportDialog({
  title,
  description,
  preview,
  run,
  close,
  source,
  choose,
  invitation,
}: Props): ReactNode {
  const [imported, setImported] = useState<ImportReport>();
  const ready = preview.data !== undefined && addsAnything(preview.data);
  const { submit, busy, error } = useSubmit(ready, () => run().then(setImported));
  return (
    <Dialog title={title} description={description} onClose={close}>
      {imported ? (
        <Imported report={imported} close={close} />
      ) : (
        <>
          <div className="flex items-center gap-2">
            <span className="min-w-0 flex-1 font-mono text-xs wrap-anywhere">{source}</span>
            <Button icon={FolderOpen} disabled={busy} onClick={choose.run}>
              {choose.label}
            </Button>
          </div>
          {invitation || (
            <Loaded query={preview}>{(report) => <Report report={report} title={t('wouldAdd')} />}</Loaded>
          )}
          <DialogActions error={error}>
            <Button variant="primary" busy={busy} disabled={!ready} onClick={submit}>
              {t('import')}
            </Button>
          </DialogActions>
        </>
      )}
    </Dialog>
  );
}

function HermesImport({ close }: { close: () => void }): ReactNode {
  const [folder, setFolder] = useState<string>();
  const preview = useHostQuery('hermes.preview', { folder });
  const isLost = useHostQuery('hermes.find', {}).data === null && folder === undefined;
  const pick = async (): Promise<void> => setFolder((await pickFolder()) ?? folder);
  return (
    <ImportDialog
      title={t('hermes')}
      description={t('hermesHint')}
      preview={preview}
      run={() => host.call('hermes.import', { folder })}
      close={close}
      source={folder ?? preview.data?.source}
      choose={{ label: t('otherFolder'), run: pick }}
      invitation={isLost && <Empty icon={FolderOpen} title={t('notFound')} hint={t('notFoundHint')} />}
    />
  );
}

const pickFile = async (): Promise<string | undefined> => (await pickFiles())[0];

function ArchiveImport({ first, close }: { first: string; close: () => void }): ReactNode {
  const [file, setFile] = useState(first);
  return (
    <ImportDialog
      title={t('archive')}
      description={t('archiveHint')}
      preview={useHostQuery('archive.preview', { file })}
      run={() => host.call('archive.import', { file })}
      close={close}
      source={file}
      choose={{ label: t('chooseFile'), run: async () => setFile((await pickFile()) ?? file) }}
    />
  );
}

export const importHermes = (): void => showOverlay((close) => <HermesImport close={close} />);

export async function importArchive(): Promise<void> {
  const file = await pickFile();
  if (file) showOverlay((close) => <ArchiveImport first={file} close={close} />);
}
