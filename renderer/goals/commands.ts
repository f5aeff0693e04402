import { Target } from 'lucide-react';
import { SHORTCUTS } from '#shared/shortcuts.ts';
import type { Command } from '../palette/command.ts';
import { giveGoal } from './GiveGoal.tsx';
import { t } from './strings.ts';

export const commands = (): Command[] => [
  { id: 'goal.new', title: t('give'), icon: Target, shortcut: SHORTCUTS['goal.new'], run: giveGoal },
];
