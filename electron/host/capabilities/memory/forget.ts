// What a task taught: all that its agents wrote to memory and skills, or proposed.
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import { undoSkillChange } from '#host/capabilities/skills/journal.ts';
import { runsOf } from '#host/state/board/run-records.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { closeItem } from '#host/state/inbox/items.ts';
import { openProposals } from '#host/state/inbox/proposals.ts';
import { listProjects } from '#host/state/projects/projects.ts';
import { skillChangesBy, type StoredChange } from '#host/state/sessions/memory-log.ts';
import type { Forgetting, Lesson } from '#shared/memory.ts';
import { Refusal } from '#shared/refusal.ts';
import { changesInForce, revertChange } from './changes.ts';
import { storeOf } from './store.ts';

/** `undo` says whether it could. */
type Taught = Lesson & { undo(): boolean };

function inMemory(host: CapabilitiesContext, agents: string[], sessions: string[]): Taught[] {
  const owners = [
    {},
    ...listProjects(host.board).map(({ name }) => ({ project: name })),
    ...agents.map((profile) => ({ profile })),
  ];
  return owners.flatMap((owner) => {
    const store = storeOf(host, owner);
    const inForce = changesInForce(store);
    const isOwn = (change: StoredChange): boolean => sessions.includes(change.session ?? '');
    /** Somebody else has removed its entry since, so there is nothing left to forget. */
    function isGone({ id, target, after }: StoredChange): boolean {
      if (after === null) return false;
      const next = inForce.findLast(
        (it) => it.id > id && it.target === target && it.before === after && !it.reverts,
      );
      if (!next) return !store.read(target).entries.includes(after);
      return isOwn(next) ? isGone(next) : next.after === null;
    }
    return inForce
      .filter((change) => isOwn(change) && !isGone(change))
      .map(({ id, target, before, after }) => ({
        kind: target,
        text: after ?? before ?? '',
        undo() {
          try {
            revertChange(host, store, id);
            return true;
          } catch (error) {
            if (error instanceof Refusal) return false;
            throw error;
          }
        },
      }));
  });
}

/** Newest first within each memory and each agent's skills, which is the order in which to undo them. */
function taughtBy(host: CapabilitiesContext, task: string): Taught[] {
  const { board, profiles } = host;
  const runs = runsOf(board, readTask(board, task).id);
  const authors = new Map(runs.toReversed().map(({ session, profile }) => [session, profile]));
  const present = [...authors].filter(([, profile]) => profiles.has(profile));
  const skills = present.flatMap(([session, profile]) => {
    const history = host.sessions.of(profile);
    return skillChangesBy({ ...history, session }).map((change): Taught => ({
      kind: 'skill',
      text: change.skill,
      undo: () => undoSkillChange(profiles, history, change),
    }));
  });
  const proposals = openProposals(board)
    .filter(({ detail }) => detail.from?.task === task)
    .map(({ id, detail }): Taught => ({
      kind: 'proposal',
      text: detail.after ?? detail.before ?? '',
      undo() {
        closeItem(board, id, null);
        return true;
      },
    }));
  const agents = [...new Set(present.map(([, profile]) => profile))];
  return [...inMemory(host, agents, [...authors.keys()]), ...skills, ...proposals];
}

const listed = (taught: Taught[]): Lesson[] => [
  ...new Map(taught.map(({ kind, text }) => [`${kind} ${text}`, { kind, text }])).values(),
];

export const lessonsOf = (host: CapabilitiesContext, task: string): Lesson[] => listed(taughtBy(host, task));

export function forgetTask(host: CapabilitiesContext, task: string): Forgetting {
  const { forgotten = [], kept = [] } = Object.groupBy(taughtBy(host, task), (it) =>
    it.undo() ? 'forgotten' : 'kept',
  );
  return { forgotten: listed(forgotten), kept: listed(kept) };
}
