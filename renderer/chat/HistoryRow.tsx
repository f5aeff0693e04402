import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { EXPORT_FORMATS } from '#shared/api/sessions.ts';
import { attempt } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { Row } from '../ui/Section.tsx';
import { useBusy } from '../ui/submit.ts';
import { exportHistory } from './actions.ts';
import { t } from './strings.ts';

/** In an agent's settings: saves all its conversations as one file. */
export function HistoryRow({ profile }: { profile: string }): ReactNode {
  const [busy, start] = useBusy();
  return (
    <Row title={t('history')} detail={t('historyHint')}>
      <Menu
        trigger={
          <Button icon={Download} busy={busy}>
            {t('exportAll')}
          </Button>
        }
      >
        {EXPORT_FORMATS.map((format) => (
          <MenuItem key={format} onSelect={() => start(() => attempt(exportHistory(profile, format)))}>
            {t(format)}
          </MenuItem>
        ))}
      </Menu>
    </Row>
  );
}
