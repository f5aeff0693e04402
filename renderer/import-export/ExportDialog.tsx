import { FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ExportReport } from '#shared/api/import-export.ts';
import { desktop } from '../desktop.ts';
import { host } from '../host.ts';
import { reveal } from '../paths.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogActions, DialogDone } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { useSubmit } from '../ui/submit.ts';
import { Switch } from '../ui/Switch.tsx';
import { LeftOutList } from './Report.tsx';
import { t } from './strings.ts';

function Saved({ report: { file, leftOut } }: { report: ExportReport }): ReactNode {
  return (
    <>
      <p role="status" className="wrap-anywhere">
        {t('saved', { file })}
      </p>
      <LeftOutList leftOut={leftOut} />
      <DialogDone>
        <Button icon={FolderOpen} onClick={() => reveal(file)}>
          {t('reveal')}
        </Button>
      </DialogDone>
    </>
  );
}

function ExportDialog({ profile, close }: { profile?: string; close: () => void }): ReactNode {
  const [history, setHistory] = useState(true);
  const [board, setBoard] = useState(true);
  const [secrets, setSecrets] = useState(false);
  const [saved, setSaved] = useState<ExportReport>();
  const { submit, busy, error } = useSubmit(true, async () => {
    const file = await desktop.call('pick.target', { name: `${profile ?? 'team'}.tar.gz` });
    // The system's dialog has asked about replacing it.
    if (file)
      setSaved(await host.call('archive.export', { profile, file, history, board, secrets, replace: true }));
  });

  return (
    <Dialog
      title={profile ? t('exportNamed', { name: profile }) : t('exportTeam')}
      description={t(profile ? 'exportAgentHint' : 'exportTeamHint')}
      onClose={close}
    >
      {saved ? (
        <Saved report={saved} />
      ) : (
        <>
          <Field inline label={t('history')} hint={t(profile ? 'historyHint' : 'teamHistoryHint')}>
            <Switch checked={history} onChange={setHistory} />
          </Field>
          {!profile && history && (
            <Field inline label={t('withBoard')} hint={t('withBoardHint')}>
              <Switch checked={board} onChange={setBoard} />
            </Field>
          )}
          <Field inline label={t('secrets')} hint={t('secretsHint')}>
            <Switch checked={secrets} onChange={setSecrets} />
          </Field>
          <DialogActions error={error}>
            <Button variant="primary" busy={busy} onClick={submit}>
              {t('export')}
            </Button>
          </DialogActions>
        </>
      )}
    </Dialog>
  );
}

/** Without a profile, the whole team. */
export const exportArchive = (profile?: string): void =>
  showOverlay((close) => <ExportDialog profile={profile} close={close} />);
