import { CircleStop } from 'lucide-react';
import { type ReactNode, use } from 'react';
import { gistOf } from '#shared/gist.ts';
import { isOpen, type Subagent } from '#shared/subagents.ts';
import { perform, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { describeDoing } from '../team/doing.ts';
import { useTeam } from '../team/store.ts';
import { ShownSession } from '../transcript/contexts.ts';
import { IconButton } from '../ui/Button.tsx';
import { ErrorState } from '../ui/States.tsx';
import { formatSpending } from '../usage/words.ts';
import { Standing } from './Standing.tsx';
import { outdatesSubagents, useOpenSubagent } from './store.ts';
import { t } from './strings.ts';

const LABEL_LENGTH = 80;

interface BranchProps {
  profile: string;
  subagent: Subagent;
  all: Subagent[];
}

function Branch({ profile, subagent, all }: BranchProps): ReactNode {
  const { id, request, result, usage } = subagent;
  const doing = useTeam(({ activities }) => activities.find(({ session }) => session === id)?.doing);
  const below = all.filter(({ parent }) => parent === id);
  const latest = doing
    ? describeDoing(doing)
    : result?.error
      ? say(result.error)
      : gistOf(result?.summary ?? '');
  return (
    <li>
      <div className="flex items-center">
        <button
          type="button"
          className="min-w-0 flex-1 rounded-md px-2 py-1 text-left -outline-offset-2 hover:bg-hover"
          onClick={() => useOpenSubagent.setState({ open: { profile, id } })}
        >
          <span className="flex items-center gap-3">
            <span className="flex-1 truncate">{request.goal}</span> <Standing subagent={subagent} />
          </span>
          <span className="flex items-center gap-3 text-xs text-dim">
            <span className="flex-1 truncate">{latest}</span>{' '}
            <span className="shrink-0 tabular-nums">{formatSpending(usage)}</span>
          </span>
        </button>
        {isOpen(subagent) && (
          <IconButton
            icon={CircleStop}
            label={t('stopThis', { goal: request.goal.slice(0, LABEL_LENGTH) })}
            onClick={() => void perform('subagent.stop', { profile, id })}
          />
        )}
      </div>
      {below.length > 0 && (
        <ul className="ml-3 border-l pl-1">
          {below.map((each) => (
            <Branch key={each.id} profile={profile} subagent={each} all={all} />
          ))}
        </ul>
      )}
    </li>
  );
}

function Tree({ profile, session, ids }: { profile: string; session: string; ids: string[] }): ReactNode {
  const { data, error, reload } = useHostQuery(
    'subagent.list',
    { profile, session },
    outdatesSubagents(profile),
  );
  if (error) return <ErrorState error={error} retry={reload} />;
  const launched = data?.filter(({ id }) => ids.includes(id));
  if (!data || !launched?.length) return null;
  return (
    <ul aria-label={t('subagents')} className="my-1 ml-6.5 rounded-lg border bg-card p-1 text-sm">
      {launched.map((subagent) => (
        <Branch key={subagent.id} profile={profile} subagent={subagent} all={data} />
      ))}
    </ul>
  );
}

/** The subagents that one call launched, with their own beneath them, as they are now. */
export function SubagentTree({ ids }: { ids: string[] }): ReactNode {
  const session = use(ShownSession);
  return session && <Tree profile={session.profile} session={session.id} ids={ids} />;
}
