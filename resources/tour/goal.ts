// The tour's goal: the lead plans the job's stages as a chain of tasks, waits for them, and reports.
import { type Phrase, verbatim } from '#shared/refusal.ts';
import { matches, move, type Seen, type Stage, stages } from './job.ts';

const REMARKS: Phrase[] = [
  {
    en: 'This needs three people. The facts come first, so the researcher starts.',
    zh: '这件事需要三个人。先要弄清事实，所以从研究员开始。',
  },
  {
    en: "The writer needs the researcher's notes, so this task waits for that one.",
    zh: '撰稿人需要研究员的笔记，所以这个任务要等上一个完成。',
  },
  {
    en: 'Nothing reaches the person unchecked. The reviewer goes last.',
    zh: '未经核查的东西不能交出去，所以最后由审核员把关。',
  },
];

const madeIn = ({ heard }: Seen): string[] => matches(heard, /^\{"id":"(t_\w+)"/gm).flat();

export const goal: Stage = {
  assignee: 'lead',
  title: { en: 'Make a checked, one-page guide to this team', zh: '为这个团队做一页经过核查的指南' },
  body: verbatim(''),
  moves: [
    ...stages.map(({ title, body, assignee, check }, at) => (seen: Seen) => {
      const said = (phrase?: Phrase): string => (phrase ? seen.say(phrase.en, phrase.zh) : '');
      const place = at === 0 ? { workspace: `dir:${seen.sources}` } : { parents: madeIn(seen).slice(-1) };
      const task = { title: said(title), body: said(body), assignee, checks: [said(check)], ...place };
      return move(said(REMARKS[at]), 'kanban_create', task);
    }),
    (seen) =>
      move(
        seen.say(
          'That is the plan. While I wait I use no process and no tokens.',
          '计划就是这样。等待期间，我不占用进程，也不消耗 token。',
        ),
        'kanban_wait',
        {
          task_ids: madeIn(seen),
        },
      ),
    ({ heard, say }) => {
      const [guide] = matches(heard, /^- (.*guide\.md)$/gm).flat();
      const [verdict] = matches(heard, /^(\d+ .+)[;；].* review\.md/gm).flat();
      if (!guide || !verdict) return null;
      return move(
        say(
          'All three have handed in. The goal is met, so I will close it.',
          '三项任务都已提交。目标已经达成，我来收尾。',
        ),
        'kanban_complete',
        {
          summary: say(
            `The guide is written and checked: ${verdict}.\n\nIt is in \`${guide}\`.\n\nThe model was scripted, but the board, workers, subagents, tools and files are real.`,
            `指南已写好并通过核查：${verdict}。\n\n文件在 \`${guide}\`。\n\n模型是预设脚本，但看板、工作进程、子智能体、工具和文件都是真实的。`,
          ),
        },
      );
    },
  ],
};
