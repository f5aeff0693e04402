// A task's changes as the person reads them: whole or since their last review, and with no secret.
import { exactText } from '#files/text.ts';
import { secretMasker } from '#host/agents/masking/mask.ts';
import { severalAtOnce } from '#host/base/utils/several.ts';
import { reviewedRound, type Round } from '#host/state/board/reviewed-round.ts';
import { readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { gapsOf } from '#host/state/changes/changes.ts';
import type { WorkContext } from '#host/work/context.ts';
import { subjectOf } from '#host/work/tasks/workspace-handlers.ts';
import { withComparison } from '#host/workspaces/changes/comparison.ts';
import { notChanged } from '#host/workspaces/changes/diff.ts';
import { linesOf } from '#host/workspaces/changes/hunks.ts';
import { Refusal } from '#shared/refusal.ts';
import type { ReviewedChanges, ReviewedFile, Side } from '#shared/review.ts';

interface Scope {
  id: string;
  onlyNew: boolean;
}

/** A worktree's round is known by its commit, which earlier releases did not keep. */
function earlierRound({ board }: WorkContext, card: TaskRow): Round | undefined {
  const round = reviewedRound(board, card.id);
  return card.repository === null || round?.commit ? round : undefined;
}

function sinceOf(host: WorkContext, card: TaskRow, onlyNew: boolean): Round | undefined {
  const round = onlyNew ? earlierRound(host, card) : undefined;
  if (round || !onlyNew) return round;
  throw new Refusal(
    `Task ${card.id} has not been worked on since a review of yours, so there is no earlier round to compare with. Look at all of its changes.`,
    `任务 ${card.id} 在你审阅之后还没有新的一轮工作，因此无从比较。请查看全部改动。`,
  );
}

export function changesToReview(
  host: WorkContext,
  { id, onlyNew, paths, characters = Infinity }: Scope & { paths?: string[]; characters?: number },
): Promise<ReviewedChanges> {
  const card = readTask(host.board, id);
  return withComparison(host, card, { since: sinceOf(host, card, onlyNew), paths }, async (compared) => {
    const mask = secretMasker(host.profiles);
    const files = compared.map(({ file, versions, executable }): ReviewedFile => ({
      ...file,
      versions,
      executable,
      diff: null,
      masked: false,
    }));
    let left = characters;
    await severalAtOnce(compared.entries(), async ([at, it]) => {
      const diff = left > 0 && (await it.diff());
      if (!diff || left <= 0) return;
      const shown = files[at] as ReviewedFile;
      shown.diff = diff;
      if (diff.kind !== 'patch') return;
      const patch = mask(diff.patch);
      Object.assign(shown, { diff: { ...diff, patch }, masked: patch !== diff.patch });
      left -= patch.length;
    });
    return { files, gaps: gapsOf(host.board, id), hasEarlierRound: earlierRound(host, card) !== undefined };
  });
}

/** Each of `paths` before and after, as lines with their ends. Each is masked by itself, so that they keep their numbers. */
export function linesOfFiles(
  host: WorkContext,
  { id, onlyNew }: Scope,
  paths: string[],
): Promise<Map<string, Record<Side, string[]>>> {
  const card = readTask(host.board, id);
  return withComparison(host, card, { since: sinceOf(host, card, onlyNew), paths }, async (compared) => {
    const mask = secretMasker(host.profiles);
    const lines = new Map<string, Record<Side, string[]>>();
    for (const path of new Set(paths)) {
      const contents = await compared.find(({ file }) => file.path === path)?.contents();
      if (!contents) throw notChanged(subjectOf(id), path);
      const [old, current] = (typeof contents === 'string' ? [] : contents)
        .map((bytes) => exactText(bytes))
        .map((it) => it && mask(linesOf(it.bom + it.text)));
      if (!old || !current) {
        throw new Refusal(
          `${path} has no lines to show: it is not text, is too large, or has been cleaned up.`,
          `${path} 没有可显示的行：它不是文本、太大，或已被清理。`,
        );
      }
      lines.set(path, { old, new: current });
    }
    return lines;
  });
}
