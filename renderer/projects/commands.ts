import { FolderPlus } from 'lucide-react';
import type { Command } from '../palette/command.ts';
import { addProject } from './ProjectDialog.tsx';
import { t } from './strings.ts';

export const commands = (): Command[] => [
  { id: 'project.add', title: t('add'), icon: FolderPlus, run: addProject },
];
