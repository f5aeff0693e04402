import { BookMarked, Ellipsis, Folder, FolderGit2, Pencil, Plus, Target, Trash2 } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { ProjectView } from '#shared/project.ts';
import { newTask } from '../board/form/NewTask.tsx';
import { NO_FILTER } from '../board/layout.ts';
import { setFilter } from '../board/store.ts';
import { t as board } from '../board/strings.ts';
import { giveGoalIn } from '../goals/GiveGoal.tsx';
import { t as goals } from '../goals/strings.ts';
import { perform, useHostQuery } from '../host.ts';
import { t as memory } from '../memory/strings.ts';
import { navigate } from '../navigation.ts';
import { nameOf } from '../team/Agent.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Gradually } from '../ui/Gradually.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { confirm } from '../ui/overlay.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { addProject, editProject } from './ProjectDialog.tsx';
import { t } from './strings.ts';

async function remove({ name }: ProjectView): Promise<void> {
  const question = {
    title: t('removeTitle', { name }),
    description: t('removeHint'),
    action: t('remove'),
    danger: true,
  };
  if (await confirm(question)) await perform('project.remove', { project: name });
}

function showTasks(project: string): void {
  setFilter({ ...NO_FILTER, project });
  navigate({ screen: 'board' });
}

const code = (lines: string | string[] | null): ReactNode =>
  lines?.length ? <code className="text-xs whitespace-pre-wrap">{[lines].flat().join('\n')}</code> : null;

function Facts({ project }: { project: ProjectView }): ReactNode {
  const { repository, checks, unsandboxedChecks, reviewer, merge, branch } = project;
  const marked = checks.map((it) => (unsandboxedChecks.includes(it) ? t('outside', { command: it }) : it));
  const facts: [string, ReactNode][] = [
    [t('setup'), repository && code(project.setup)],
    [t('checks'), code(marked) ?? (repository && t('noChecks'))],
    [t('copies'), repository && code(project.copy)],
    [t('dev'), code(project.dev)],
    [t('reviewer'), reviewer && nameOf(reviewer)],
    [t('merge'), repository && (branch ? t('into', { how: t(merge), branch }) : t(merge))],
    [t('mayWrite'), code(project.writable)],
    [t('mayRead'), code(project.readable)],
  ];
  return (
    <dl className="grid grid-cols-[7.5rem_1fr] items-baseline gap-x-3 gap-y-1 empty:hidden">
      {facts.map(
        ([name, value]) =>
          value && (
            <Fragment key={name}>
              <dt className="text-dim">{name}</dt>
              <dd className="min-w-0 wrap-anywhere">{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

function ProjectCard({ project }: { project: ProjectView }): ReactNode {
  const { name, path, repository, missing, open } = project;
  const Icon = repository ? FolderGit2 : Folder;
  return (
    <li aria-label={name} className="space-y-3 rounded-lg border bg-card p-3">
      <div className="flex items-center gap-2.5">
        <Icon className="size-6 shrink-0 text-dim" strokeWidth={1.5} />
        <div className="min-w-0 flex-1">
          <h2 className="truncate font-semibold">{name}</h2>
          <p className="truncate text-xs text-dim" title={path}>
            {path}
          </p>
        </div>
        <Menu trigger={<IconButton icon={Ellipsis} label={t('actions', { name })} />}>
          <MenuItem icon={Pencil} onSelect={() => editProject(project)}>
            {t('edit')}
          </MenuItem>
          <MenuItem icon={Trash2} danger onSelect={() => void remove(project)}>
            {t('remove')}
          </MenuItem>
        </Menu>
      </div>
      <Facts project={project} />
      <div className="flex flex-wrap items-center gap-2">
        {missing ? (
          <>
            <p role="alert" className="text-attention">
              {t('missing')}
            </p>
            <Button onClick={() => editProject(project)}>{t('locate')}</Button>
          </>
        ) : (
          <>
            <Button icon={Target} onClick={() => giveGoalIn(name)}>
              {goals('give')}
            </Button>
            <Button icon={Plus} onClick={() => newTask({ project: name })}>
              {board('newTask')}
            </Button>
          </>
        )}
        <Button icon={BookMarked} onClick={() => navigate({ screen: 'memory', project: name })}>
          {memory('notes')}
        </Button>
        <Button variant="ghost" className="ml-auto" onClick={() => showTasks(name)}>
          {t('open', { count: open })}
        </Button>
      </div>
    </li>
  );
}

export function ProjectsScreen(): ReactNode {
  const query = useHostQuery('project.list', {}, ['projects.changed', 'task.event', 'profiles.changed']);
  return (
    <>
      <ScreenHeader title={t('title')}>
        <Button variant="primary" icon={Plus} className="ml-auto" onClick={addProject}>
          {t('add')}
        </Button>
      </ScreenHeader>
      <Loaded query={query}>
        {(projects) =>
          projects.length === 0 ? (
            <Empty icon={FolderGit2} title={t('empty')} hint={t('emptyHint')} />
          ) : (
            <div className="overflow-y-auto">
              <ul className="mx-auto max-w-3xl space-y-3 p-5">
                <Gradually step={10}>
                  {projects.map((project) => (
                    <ProjectCard key={project.name} project={project} />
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
