// What a reviewer is told of the work that it is to judge.
import { severalAtOnce } from '#host/base/utils/several.ts';
import { checksOf } from '#host/state/board/checks.ts';
import { lastHandIn } from '#host/state/board/run-records.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import { branchDiffOf } from '#host/state/changes/branches.ts';
import type { BriefPart, WorkContext } from '#host/work/context.ts';
import { withComparison } from '#host/workspaces/changes/comparison.ts';
import { fenced, listOf, paragraphs } from '#shared/text.ts';
import { describeHandoff } from './handoff.ts';
import { keepInFile, type Reader } from './overflow.ts';

/** A longer diff is summarised, and kept in a file. */
const INLINE_DIFF_BYTES = 1500;
const MOST_DIFFED_FILES = 50;
/** A check's result is at the end of its output. */
const OUTPUT_CHARACTERS = 400;

const REVIEW = `You are the reviewer of this task. Check the work against the brief, and do not redo it. \
Send it back with kanban_request_changes, or approve it with kanban_complete. Put any caveat in that summary: \
it goes with the work to the person and to the next agent.`;

const linesMarked = (patch: string, mark: '+' | '-'): string =>
  `${mark}${patch.split(`\n${mark}`).length - 1 - Number(mark === '+')}`;

async function describeDiff(host: WorkContext, card: TaskRow, reader: Reader): Promise<string> {
  const patches = new Map<string, string>();
  const count = await withComparison(host, card, {}, async (compared) => {
    const files = compared.filter(({ file }) => file.state === 'applied');
    await severalAtOnce(files.slice(0, MOST_DIFFED_FILES), async (it) => {
      const diff = await it.diff();
      if (diff.kind === 'patch') patches.set(it.file.path, diff.patch);
    });
    return files.length;
  });
  const paths = [...patches.keys()].sort();
  const whole = reader.conversation.mask(paths.map((path) => patches.get(path)).join(''));
  if (!whole) return '';
  const title = `The diff${count > MOST_DIFFED_FILES ? ` of the first ${MOST_DIFFED_FILES} of ${count} files` : ''}`;
  if (Buffer.byteLength(whole) <= INLINE_DIFF_BYTES) return `${title}:\n${fenced(whole, 'diff')}`;
  const sizes = paths.map((path) => {
    const patch = patches.get(path) as string;
    return `${path} ${linesMarked(patch, '+')} ${linesMarked(patch, '-')}`;
  });
  return `${listOf(`${title}, in lines`, sizes)}\n${keepInFile(host.home, reader, whole)}`;
}

/** Made before the run, since the diff is asked of git or of the store. */
export async function reviewPart(host: WorkContext, card: TaskRow, reader: Reader): Promise<BriefPart> {
  const { board } = host;
  const diff = await describeDiff(host, card, reader).catch(() => 'The diff could not be made.');
  const base = branchDiffOf(board, card.id)?.base;
  const outputs = checksOf(board, card.id).map(({ command, result }) => {
    if (!result?.output) return undefined;
    const end = result.output.slice(-OUTPUT_CHARACTERS).toWellFormed();
    return `${end === result.output ? 'The' : 'The end of the'} output of ${command}:\n${fenced(end)}`;
  });
  return {
    key: `review:${lastHandIn(board, card.id)?.id}`,
    text: () =>
      paragraphs(
        describeHandoff(board, card, 'The work to review'),
        ...outputs,
        base && `The base commit is ${base}, so \`git diff ${base.slice(0, 12)}\` shows all of the work.`,
        diff,
        REVIEW,
      ),
  };
}
