import { CalendarPlus } from 'lucide-react';
import type { Command } from '../palette/command.ts';
import { newSchedule } from './ScheduleDialog.tsx';
import { t } from './strings.ts';

export const commands = (): Command[] => [
  { id: 'schedule.new', title: t('add'), icon: CalendarPlus, run: () => newSchedule() },
];
