// The tour's goal: the lead plans the job's stages as a chain of tasks, waits for them, and reports.
import { matches, move, type Seen, type Stage, stages } from './job.ts';

const REMARKS = [
  'This needs three people. The facts come first, so the researcher starts.',
  "The writer needs the researcher's notes, so this task waits for that one.",
  'Nothing reaches the person unchecked. The reviewer goes last.',
];

const madeIn = ({ heard }: Seen): string[] => matches(heard, /^\{"id":"(t_\w+)"/gm).flat();

export const goal: Stage = {
  assignee: 'lead',
  title: 'Make a checked, one-page guide to this team',
  body: '',
  moves: [
    ...stages.map(({ title, body, assignee, checks }, at) => (seen: Seen) => {
      const place = at === 0 ? { workspace: `dir:${seen.sources}` } : { parents: madeIn(seen).slice(-1) };
      return move(REMARKS[at] ?? '', 'kanban_create', { title, body, assignee, checks, ...place });
    }),
    (seen) =>
      move('That is the plan. While I wait I use no process and no tokens.', 'kanban_wait', {
        task_ids: madeIn(seen),
      }),
    ({ heard }) => {
      const [guide] = matches(heard, /^- (.*guide\.md)$/gm).flat();
      const [verdict] = matches(heard, /^(\d+ of \d+ entries quote their source exactly)/gm).flat();
      if (!guide || !verdict) return null;
      return move('All three have handed in. The goal is met, so I will close it.', 'kanban_complete', {
        summary: `The guide is written and checked: ${verdict}.\n\nIt is in \`${guide}\`.\n\nThe model was scripted, but the board, workers, subagents, tools and files are real.`,
      });
    },
  ],
};
