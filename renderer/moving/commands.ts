import { Download, FolderInput, Upload } from 'lucide-react';
import type { Command } from '../palette/command.ts';
import { exportArchive } from './ExportDialog.tsx';
import { importArchive, importHermes } from './ImportDialog.tsx';
import { t } from './strings.ts';

export const commands = (): Command[] => [
  { id: 'import.hermes', title: t('hermes'), icon: FolderInput, run: importHermes },
  { id: 'import.archive', title: t('archive'), icon: Download, run: importArchive },
  { id: 'export.team', title: t('exportTeam'), icon: Upload, run: () => exportArchive() },
];
