// What the dialog for a new task shows of its project.
import type { ReactNode } from 'react';
import { MERGE_MODES } from '#shared/project.ts';
import { type FieldProps, ReviewerField } from '../board/form/fields.tsx';
import { Choice } from '../ui/Choice.tsx';
import { ProjectField } from './pickers.tsx';
import { useProjects } from './store.ts';
import { t } from './strings.ts';

export const TaskProjectField = ({ draft, change }: FieldProps<'project'>): ReactNode => (
  <ProjectField value={draft.project} onChange={(project) => change({ project: project?.name })} />
);

/** Shows the project's reviewer until the person chooses. */
export function InheritedReviewerField({ draft, change }: FieldProps<'project' | 'reviewer'>): ReactNode {
  const project = useProjects().find(({ name }) => name === draft.project);
  const { reviewer = project?.reviewer } = draft;
  return <ReviewerField draft={{ reviewer }} change={change} />;
}

export function MergeField({ draft, change }: FieldProps<'project' | 'workspace' | 'merge'>): ReactNode {
  const project = useProjects().find(({ name }) => name === draft.project);
  if (!(draft.workspace?.startsWith('worktree:') ?? project?.repository)) return null;
  return (
    <div className="col-span-full">
      <Choice
        label={t('merge')}
        value={draft.merge ?? project?.merge ?? 'ask'}
        values={[...MERGE_MODES]}
        show={(mode) => t(mode)}
        onChange={(merge) => change({ merge })}
      />
    </div>
  );
}

export function InheritedChecks({ draft }: FieldProps<'project'>): ReactNode {
  const checks = useProjects().find(({ name }) => name === draft.project)?.checks ?? [];
  if (checks.length === 0) return null;
  return (
    <p className="col-span-full -mt-2 text-xs wrap-anywhere text-dim">
      {t('inherited', { checks: checks.join(', ') })}
    </p>
  );
}
