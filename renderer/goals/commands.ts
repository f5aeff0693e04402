import { Target } from 'lucide-react';
import type { Command } from '../palette/command.ts';
import { giveGoal } from './GiveGoal.tsx';
import { openGoal } from './place.ts';
import { t } from './strings.ts';

export const commands = (): Command[] => [
  { id: 'goal.new', title: t('give'), icon: Target, run: giveGoal },
  { id: 'go.goals', title: t('goals'), icon: Target, run: () => openGoal() },
];
