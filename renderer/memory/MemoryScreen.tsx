import type { ReactNode } from 'react';
import { navigate } from '../navigation.ts';
import { useProjects } from '../projects/store.ts';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Select } from '../ui/Select.tsx';
import { MemoryList } from './MemoryList.tsx';
import { t } from './strings.ts';

/** No project's name has a space at its start. */
const TEAM = ' team';

/** The team's memory, or a project's notes. */
export function MemoryScreen({ project }: { project?: string }): ReactNode {
  const projects = useProjects();
  return (
    <>
      <ScreenHeader title={t('known')}>
        {projects.length > 0 && (
          <Select
            aria-label={t('whose')}
            className="ml-auto w-56"
            value={project ?? TEAM}
            options={[
              { value: TEAM, label: t('team') },
              ...projects.map(({ name }) => ({ value: name, label: t('project', { name }) })),
            ]}
            onChange={(value) => navigate({ screen: 'memory', project: value === TEAM ? undefined : value })}
          />
        )}
      </ScreenHeader>
      <div className="overflow-y-auto">
        <div className="mx-auto flex max-w-3xl flex-col gap-8 p-5">
          <MemoryList owner={{ project }} />
        </div>
      </div>
    </>
  );
}
