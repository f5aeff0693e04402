import type { workspaceApi } from '#shared/api/workspaces.ts';
import { isFinished } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { recordEvent } from '../board/board.ts';
import { type Card, readCard, updateCard } from '../board/cards.ts';
import { isLive, openRuns } from '../board/run-records.ts';
import { taskOf } from '../board/views.ts';
import { overlaps } from '../board/workspace.ts';
import { diffOf } from '../changes/diff.ts';
import { undoChanges } from '../changes/undo.ts';
import { setChecks } from '../checks/checks.ts';
import { mergedInto, receiptOf } from '../checks/receipt.ts';
import type { Handlers } from '../handlers.ts';
import type { Host } from '../host.ts';
import { inTurn } from '../in-turn.ts';
import { maskSecrets } from '../secrets/mask.ts';
import { attachFiles, detachFile } from './attachments.ts';
import { listFiles, previewOf } from './browse.ts';
import { cleanUp } from './clean.ts';
import { type Machine, machineOf, onMachine } from './machine.ts';
import { keeperOf } from './station.ts';
import { branchOf, mergeWork, openRepository } from './worktree.ts';

/** The card, once no run can touch its files or those at `place`. A run that is only ending is waited for. */
async function atRest(host: Host, id: string, place: (card: Card) => string | null): Promise<Card> {
  const card = readCard(host.board, id);
  const occupant = { ...card, workspace: place(card) };
  for (const run of openRuns(host.board).filter((it) => it.task === id || overlaps(it, occupant))) {
    if (isLive(host.board, run.id)) {
      throw new Refusal(
        `Task ${run.task} is working in that folder now. Stop it, or wait until it is done.`,
        `任务 ${run.task} 正在该文件夹中工作。请先停止它，或等它完成。`,
      );
    }
    await host.dispatch.jobs.get(run.id)?.done;
  }
  return readCard(host.board, id);
}

const whereKept = <T>(host: Host, card: Card, work: (machine: Machine) => Promise<T>): Promise<T> =>
  onMachine(machineOf(host, keeperOf(host, card), card.id), work);

export const workspaceHandlers: Handlers<typeof workspaceApi> = {
  'task.receipt': (host, { id }) => receiptOf(host, id),
  'task.setChecks'(host, { id, checks }) {
    setChecks(host.board, readCard(host.board, id).id, checks, PERSON);
    recordEvent(host.board, id, 'edited', PERSON, 'checks');
    updateCard(host.board, id, {});
    return taskOf(host, id);
  },

  'task.files': (host, { id }) => listFiles(host, readCard(host.board, id)),
  async 'task.preview'(host, { id, area, path }) {
    const preview = await previewOf(host, readCard(host.board, id), area, path);
    return 'text' in preview ? maskSecrets(host.profiles, preview) : preview;
  },
  'task.attach'(host, { id, paths }) {
    attachFiles(host, id, paths);
    return taskOf(host, id);
  },
  'task.detach'(host, { id, name }) {
    detachFile(host, id, name);
    return taskOf(host, id);
  },

  'task.diff': async (host, { id, path }) =>
    maskSecrets(host.profiles, await diffOf(host, readCard(host.board, id).id, path)),

  async 'task.undo'(host, { id, ...options }) {
    const card = await atRest(host, id, ({ workspace }) => workspace);
    const into = mergedInto(host, id);
    if (into) {
      throw new Refusal(
        `Task ${id} has been merged into ${into}. Revert it there with git.`,
        `任务 ${id} 已合并到 ${into}。请在那里用 git 还原。`,
      );
    }
    const folder = card.workspace ?? '';
    return whereKept(host, card, (it) =>
      inTurn(folder, () => undoChanges(host, id, it.folder(folder), options)),
    );
  },

  async 'task.merge'(host, { id }) {
    const card = await atRest(host, id, ({ repository }) => repository);
    const { repository, completedAt } = card;
    if (repository === null || completedAt === null) {
      throw new Refusal(
        `Task ${id} ${repository ? 'is not done yet' : 'has no branch'}. Only a finished worktree task can be merged.`,
        `只有已完成的 worktree 任务才能合并，任务 ${id} 不是。`,
      );
    }
    const into = await whereKept(host, card, (it) =>
      inTurn(repository, async () => mergeWork(await openRepository(it, repository), card)),
    );
    recordEvent(host.board, id, 'merged', PERSON, into);
    updateCard(host.board, id, {});
    return { branch: branchOf(id), into };
  },

  async 'task.clean'(host, { id }) {
    const { status } = readCard(host.board, id);
    if (!isFinished({ status })) {
      throw new Refusal(
        `Task ${id} is ${status}, and only a task that is done or archived can be cleaned up.`,
        `只有已完成或已归档的任务才能清理，任务 ${id} 不是。`,
      );
    }
    return { removed: await cleanUp(host, await atRest(host, id, () => null)) };
  },
};
