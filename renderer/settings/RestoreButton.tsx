import { ArchiveRestore } from 'lucide-react';
import type { ReactNode } from 'react';
import { desktop } from '../desktop.ts';
import { attempt } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { t } from './strings.ts';

export const RestoreButton = (): ReactNode => (
  <Button variant="primary" icon={ArchiveRestore} onClick={() => attempt(desktop.call('app.restore', {}))}>
    {t('restore')}
  </Button>
);
