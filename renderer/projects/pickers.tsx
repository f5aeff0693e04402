// Where a project is chosen. None of these shows until there is a project.
import { Check, FolderGit2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProjectView } from '#shared/project.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { useProjects } from './store.ts';
import { t } from './strings.ts';

interface Picking {
  value: string | null | undefined;
  onChange: (project: ProjectView | undefined) => void;
}

export function ProjectField({ value, onChange }: Picking): ReactNode {
  const projects = useProjects();
  const chosen = projects.find(({ name }) => name === value);
  if (projects.length === 0) return null;
  return (
    <div className="col-span-full">
      <Choice
        label={t('project')}
        hint={chosen && t(chosen.repository ? 'git' : 'plain')}
        value={value ?? null}
        values={[null, ...projects.map(({ name }) => name)]}
        show={(name) => name ?? t('none')}
        onChange={(next) => onChange(projects.find(({ name }) => name === next))}
      />
    </div>
  );
}

interface MenuProps extends Picking {
  /** What it is called to have none chosen. */
  none: string;
  label: string;
  /** For the words on the button while none is chosen. */
  className?: string;
}

export function ProjectMenu({ value, onChange, none, label, className }: MenuProps): ReactNode {
  const projects = useProjects();
  if (projects.length === 0 && !value) return null;
  const trigger = (
    <Button variant="ghost" icon={FolderGit2} className="max-w-40 shrink!" aria-label={label} title={label}>
      <span className={value ? 'truncate' : className}>{value ?? none}</span>
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {[undefined, ...projects].map((project, index) => (
        <MenuItem key={index} onSelect={() => onChange(project)}>
          {project?.name ?? none}
          {project?.name === (value ?? undefined) && <Check className="ml-auto" />}
        </MenuItem>
      ))}
    </Menu>
  );
}

export function ProjectMark({ name }: { name: string | null | undefined }): ReactNode {
  if (!name) return null;
  return (
    <span className="flex max-w-40 min-w-0 items-center gap-1 text-dim" title={t('chatIn', { name })}>
      <FolderGit2 className="size-3.5 shrink-0" />
      <span className="truncate">{name}</span>
    </span>
  );
}
