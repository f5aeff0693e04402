import { CalendarClock, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useHostQuery } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Gradually } from '../ui/Gradually.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { TEMPLATES } from './draft.ts';
import { newSchedule } from './ScheduleDialog.tsx';
import { ScheduleRow } from './ScheduleRow.tsx';
import { t } from './strings.ts';

export function SchedulesScreen(): ReactNode {
  const query = useHostQuery('schedule.list', {}, ['schedules.changed', 'task.event', 'profiles.changed']);
  return (
    <>
      <ScreenHeader title={t('title')}>
        <Menu trigger={<Button className="ml-auto">{t('templates')}</Button>}>
          {TEMPLATES.map((template) => (
            <MenuItem key={template} onSelect={() => newSchedule(template)}>
              {t(template)}
            </MenuItem>
          ))}
        </Menu>
        <Button variant="primary" icon={Plus} onClick={() => newSchedule()}>
          {t('add')}
        </Button>
      </ScreenHeader>
      <Loaded query={query}>
        {(schedules) =>
          schedules.length === 0 ? (
            <Empty icon={CalendarClock} title={t('empty')} hint={t('emptyHint')}>
              {TEMPLATES.map((template) => (
                <Button key={template} onClick={() => newSchedule(template)}>
                  {t(template)}
                </Button>
              ))}
            </Empty>
          ) : (
            <div className="overflow-y-auto">
              <ul className="mx-auto max-w-3xl space-y-3 p-5">
                <Gradually step={10}>
                  {schedules.map((schedule) => (
                    <ScheduleRow key={schedule.id} schedule={schedule} />
                  ))}
                </Gradually>
              </ul>
            </div>
          )
        }
      </Loaded>
    </>
  );
}
