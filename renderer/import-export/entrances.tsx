// The ways into importing and exporting, from first run, Settings and an agent's settings.
import { Download, FolderInput, Play, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { useHostQuery } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { Row } from '../ui/Section.tsx';
import { exportArchive } from './ExportDialog.tsx';
import { importArchive, importHermes } from './ImportDialog.tsx';
import { startImported } from './paused.ts';
import { t } from './strings.ts';

export function HermesOffer(): ReactNode {
  const { data: folder } = useHostQuery('hermes.find', {});
  if (!folder) return null;
  return (
    <div className="flex items-center gap-3 rounded-lg bg-accent-soft px-3 py-2">
      <p className="min-w-0 flex-1 wrap-anywhere">{t('found', { folder })}</p>
      <Button icon={FolderInput} onClick={importHermes}>
        {t('hermes')}
      </Button>
    </div>
  );
}

export const ImportMenu = (): ReactNode => (
  <Menu
    trigger={
      <Button variant="ghost" icon={Download}>
        {t('importFrom')}
      </Button>
    }
  >
    <MenuItem icon={Download} onSelect={() => void importArchive()}>
      {t('archive')}
    </MenuItem>
    <MenuItem icon={FolderInput} onSelect={importHermes}>
      {t('hermes')}
    </MenuItem>
  </Menu>
);

export function ImportExportSettings(): ReactNode {
  return (
    <>
      <Field inline label={t('hermes')} hint={t('hermesHint')}>
        <Button icon={FolderInput} onClick={importHermes}>
          {t('preview')}
        </Button>
      </Field>
      <Field inline label={t('archive')} hint={t('archiveRowHint')}>
        <Button icon={Download} onClick={importArchive}>
          {t('chooseFile')}
        </Button>
      </Field>
      <Field inline label={t('imported')} hint={t('importedHint')}>
        <Button icon={Play} onClick={startImported}>
          {t('startAll')}
        </Button>
      </Field>
      <Field inline label={t('exportTeam')} hint={t('exportTeamHint')}>
        <Button icon={Upload} onClick={() => exportArchive()}>
          {t('export')}
        </Button>
      </Field>
    </>
  );
}

export const ExportRow = ({ profile }: { profile: string }): ReactNode => (
  <Row title={t('exportAgent')} detail={t('exportAgentHint')}>
    <Button icon={Upload} onClick={() => exportArchive(profile)}>
      {t('export')}
    </Button>
  </Row>
);
