import { Download, FolderInput, Play, Upload } from 'lucide-react';
import type { Command } from '../palette/command.ts';
import { exportArchive } from './ExportDialog.tsx';
import { importArchive, importHermes } from './ImportDialog.tsx';
import { startImported } from './paused.ts';
import { t } from './strings.ts';

export const commands = (): Command[] => [
  { id: 'import.hermes', title: t('hermes'), icon: FolderInput, run: importHermes },
  { id: 'import.archive', title: t('archive'), icon: Download, run: importArchive },
  { id: 'import.start', title: t('startAll'), icon: Play, run: startImported },
  { id: 'export.team', title: t('exportTeam'), icon: Upload, run: () => exportArchive() },
];
