// The tour's goal: the lead looks at the project, plans three tasks, waits until they are merged, and reports.
import { join } from 'node:path';
import type { Phrase } from '#shared/refusal.ts';
import { feedback } from './feedback.ts';
import { finish, matches, type Move, move, type Moves, type Seen, type Stage } from './moves.ts';
import { REPORT, report } from './report.ts';
import { totals } from './totals.ts';

export const stages: Stage[] = [totals, feedback, report];

const madeIn = ({ heard }: Seen): string[] => matches(heard, /^\{"id":"(t_\w+)"/gm).flat();

const create = ({ say }: Seen, text: string, stage: Stage, parents: string[] = []): Move | null =>
  move(text, 'kanban_create', {
    title: say(stage.title.en, stage.title.zh),
    body: say(stage.body.en, stage.body.zh),
    assignee: stage.assignee,
    checks: [stage.check],
    parents,
  });

export const goal: { title: Phrase; work: Moves } = {
  title: { en: 'Report on the bakery’s week', zh: '做一份面包店的周报' },
  work: [
    ({ project, say }) =>
      move(
        say('Before I plan, I will see what the project holds.', '规划之前，我先看看项目里有什么。'),
        'search_files',
        {
          pattern: '*',
          target: 'files',
          path: project,
        },
      ),
    (seen) => create(seen, seen.say('The sales need adding up.', '销售额需要汇总。'), totals),
    (seen) =>
      create(
        seen,
        seen.say('The feedback can be read at the same time.', '顾客反馈可以同时整理。'),
        feedback,
      ),
    (seen) =>
      create(
        seen,
        seen.say('The report needs both, so it waits.', '周报两样都要用，所以得等它们完成。'),
        report,
        madeIn(seen),
      ),
    (seen) =>
      move(
        seen.say(
          'Troupe has each task checked, reviewed and merged. While I wait I use no tokens.',
          'Troupe 会让每个任务经过检查、审核与合并。等待期间，我不消耗 token。',
        ),
        'kanban_wait',
        { task_ids: madeIn(seen) },
      ),
    ({ heard, project, say }) => {
      const [headline] = matches(heard, /^## Handoff from .+ \(writer\)\n\n(.+)/gm).flat();
      if (!headline) return null;
      const note = say(
        'The model was scripted, but the board, reviews, checks and files are real.',
        '模型是预设脚本，但看板、审核、检查和文件都是真实的。',
      );
      return finish(`${headline}\n\n${note}`, join(project, REPORT));
    },
  ],
};
