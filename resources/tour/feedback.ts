// The researcher's task, which it splits among subagents.
import { basename } from 'node:path';
import type { Phrase } from '#shared/refusal.ts';
import { finish, matches, move, type Moves, read, run, type Seen, sendBack, type Stage } from './moves.ts';

export const NOTES = 'feedback.md';

/** How the goal of each subagent begins. */
export const READ_FEEDBACK: Phrase = { en: 'Sum up the feedback in ', zh: '汇总顾客反馈：' };

const sourcesIn = (text: string): string[] => matches(text, /(feedback\/\S+\.txt)/g).flat();

/** All that a subagent knows is its goal and context. */
export const readFeedback: Moves = [
  ({ heard, say }) => read(say('I will open my file.', '我来打开分给我的文件。'), sourcesIn(heard)[0] ?? ''),
  ({ file, heard, say }) => {
    const notes = matches(file, /^(\d) (.+)$/gm).sort(([one], [other]) => Number(one) - Number(other));
    if (notes.length === 0) return null;
    const place = basename(sourcesIn(heard)[0] ?? '', '.txt');
    const mean = (notes.reduce((sum, [stars]) => sum + Number(stars), 0) / notes.length).toFixed(1);
    const lowest = notes[0]?.[1];
    const text = say(
      `${place}: ${mean} of 5 stars. The lowest: “${lowest}”`,
      `${place}：平均 ${mean} 星。评分最低的一条：“${lowest}”`,
    );
    return { text, calls: [] };
  },
];

const reports = ({ heard }: Seen): string[] => matches(heard, /^> (.+“.+”)$/gm).flat();

export const feedback: Stage = {
  assignee: 'researcher',
  title: { en: 'Find out what customers said', zh: '了解顾客的评价' },
  body: {
    en: `For each file in feedback/, note the average stars and quote the lowest comment, in ${NOTES}.`,
    zh: `针对 feedback/ 里的每个文件，把平均星级和评分最低的那条评论记在 ${NOTES} 里。`,
  },
  check: `test -s ${NOTES}`,
  work: [
    ({ say }) => run(say('I will see which sources I have.', '我先看看有哪些资料。'), 'ls feedback/*.txt'),
    ({ output, say }) =>
      move(
        say(
          'Each file can be read by itself, so I will give each to a subagent.',
          '这些文件可以分开读，我把每个文件交给一个子智能体。',
        ),
        'delegate_task',
        {
          toolsets: ['file'],
          context: say('Each line is a number of stars and a comment.', '每行是一个星级和一条评论。'),
          tasks: sourcesIn(output).map((path) => ({ goal: say(READ_FEEDBACK.en, READ_FEEDBACK.zh) + path })),
        },
      ),
    (seen) =>
      move(
        seen.say('All have reported. I will write it down.', '它们都报告了。我把结果记下来。'),
        'write_file',
        {
          path: NOTES,
          content: reports(seen)
            .map((report) => `- ${report}\n`)
            .join(''),
        },
      ),
    (seen) =>
      finish(
        seen.say(
          `${NOTES} has the average and the lowest comment from ${reports(seen).length} places.`,
          `${NOTES} 记下了 ${reports(seen).length} 个渠道的平均星级和评分最低的评论。`,
        ),
        NOTES,
      ),
  ],
  review: [
    ({ say }) =>
      read(say('A summary is a claim, so I will open the notes.', '总结只是说法，我打开笔记看看。'), NOTES),
    ({ say }) => run(say('Each quote must be in a source.', '每处引文都必须有出处。'), 'cat feedback/*.txt'),
    ({ file, output, say }) => {
      const quotes = matches(file, /“(.+)”/g).flat();
      const wrong = quotes.find((quote) => !output.includes(quote));
      return wrong
        ? sendBack(say(`No customer wrote “${wrong}”`, `没有顾客写过“${wrong}”`))
        : finish(say(`All ${quotes.length} quotes are exact.`, `${quotes.length} 处引文均与原文一致。`));
    },
  ],
};
