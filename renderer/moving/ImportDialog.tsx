import { FolderOpen, Play } from 'lucide-react';
import { type ReactNode, useState, useTransition } from 'react';
import type { ImportReport } from '#shared/api/moving.ts';
import { desktop } from '../desktop.ts';
import { attempt, perform, type Query, useHostQuery } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogActions } from '../ui/Dialog.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Loaded } from '../ui/States.tsx';
import { addsAnything, Report } from './Report.tsx';
import { t } from './strings.ts';

/** The buttons stay in view while a long report scrolls. */
const FOOTER = 'sticky -bottom-5 -mx-5 -mt-2 -mb-5 bg-card px-5 pt-2 pb-5';

interface Props {
  title: string;
  description: string;
  preview: Query<ImportReport>;
  run: () => Promise<ImportReport | undefined>;
  close: () => void;
  /** Where it is from, and the button that changes that. */
  source: string | undefined;
  choose: { label: string; run: () => void };
}

function Imported({ report, close }: { report: ImportReport; close: () => void }): ReactNode {
  return (
    <>
      <Report report={report} title={t('added')} />
      <div className={`${FOOTER} flex justify-end gap-2`}>
        {report.paused > 0 && (
          <Button icon={Play} onClick={async () => (await perform('hermes.startTasks', {})) && close()}>
            {t('startTasks', { count: report.paused })}
          </Button>
        )}
        <Button variant="primary" onClick={close}>
          {t('done')}
        </Button>
      </div>
    </>
  );
}

function ImportDialog({ title, description, preview, run, close, source, choose }: Props): ReactNode {
  const [imported, setImported] = useState<ImportReport>();
  const [busy, start] = useTransition();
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
          <Loaded query={preview}>{(report) => <Report report={report} title={t('wouldAdd')} />}</Loaded>
          <DialogActions>
            <Button
              variant="primary"
              busy={busy}
              disabled={!preview.data || !addsAnything(preview.data)}
              onClick={() => start(async () => setImported(await run()))}
            >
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
  const pick = async (): Promise<void> =>
    setFolder((await attempt(desktop.call('pick.folder', {}))) ?? folder);
  return (
    <ImportDialog
      title={t('hermes')}
      description={t('hermesHint')}
      preview={preview}
      run={() => perform('hermes.import', { folder })}
      close={close}
      source={folder ?? preview.data?.source}
      choose={{ label: t('otherFolder'), run: pick }}
    />
  );
}

const pickFile = async (): Promise<string | undefined> =>
  (await attempt(desktop.call('pick.files', {})))?.[0];

function ArchiveImport({ first, close }: { first: string; close: () => void }): ReactNode {
  const [file, setFile] = useState(first);
  return (
    <ImportDialog
      title={t('archive')}
      description={t('archiveHint')}
      preview={useHostQuery('archive.preview', { file })}
      run={() => perform('archive.import', { file })}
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
