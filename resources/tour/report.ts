// The writer's task, which builds on the other two and ends in a Word document.
import { NOTES } from './feedback.ts';
import { finish, move, read, run, type Seen, sendBack, type Stage } from './moves.ts';
import { sumOf, TOTALS, totalsIn } from './totals.ts';

export const REPORT = 'report.docx';
const CHART = 'chart.svg';

function chartOf(rows: [string, number][]): string {
  const most = Math.max(...rows.map(([, amount]) => amount));
  const bars = rows.map(
    ([product, amount], at) => `  <text x="0" y="${at * 36 + 23}">${product}</text>
  <rect x="130" y="${at * 36 + 6}" width="${Math.round((amount / most) * 400)}" height="24" fill="#4f46e5"/>`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="540" height="${rows.length * 36}" font-family="sans-serif" font-size="15">
${bars.join('\n')}
</svg>
`;
}

const headline = (seen: Seen): string =>
  seen.say(
    `The bakery took in ${sumOf(seen)} after refunds, and ${totalsIn(seen)[0]?.[0]} sold best.`,
    `扣除退款后，面包店的销售额为 ${sumOf(seen)}，${totalsIn(seen)[0]?.[0]}卖得最好。`,
  );

const reportOf = (seen: Seen): string =>
  [
    seen.say('# The week at the bakery', '# 面包店周报'),
    headline(seen),
    `![](${CHART})`,
    [
      seen.say('| Product | Takings |', '| 商品 | 销售额 |'),
      '|---|--:|',
      ...totalsIn(seen).map((row) => `| ${row.join(' | ')} |`),
    ].join('\n'),
    seen.say('## What customers said', '## 顾客的评价'),
    seen.file,
  ].join('\n\n');

export const report: Stage = {
  assignee: 'writer',
  title: { en: 'Write the report, with a chart', zh: '撰写带图表的周报' },
  body: {
    en: `Make ${REPORT}, a Word document of one page, from the output of totals.sh and from ${NOTES}.`,
    zh: `根据 totals.sh 的输出和 ${NOTES}，写一页 Word 文档 ${REPORT}。`,
  },
  check: `test -s ${REPORT}`,
  work: [
    ({ say }) =>
      run(
        say(
          'My teammates’ work is already in my folder. The figures first.',
          '队友的成果已经在我的文件夹里。先看数字。',
        ),
        TOTALS,
      ),
    ({ say }) => read(say('Now what the customers said.', '再看顾客的评价。'), NOTES),
    (seen) =>
      move(seen.say('A chart shows the ranking at a glance.', '图表能让排名一目了然。'), 'write_file', {
        path: CHART,
        content: chartOf(totalsIn(seen)),
      }),
    (seen) =>
      move(
        seen.say('The answer goes first, and then the detail.', '先写结论，再写细节。'),
        'write_document',
        {
          path: REPORT,
          content: reportOf(seen),
        },
      ),
    (seen) => finish(headline(seen), REPORT),
  ],
  review: [
    ({ say }) => read(say('I will read the document itself.', '我来读一遍文档本身。'), REPORT),
    ({ say }) => run(say('Its figures must be the script’s.', '里面的数字必须和脚本一致。'), TOTALS),
    (seen) => {
      const wrong = totalsIn(seen).find(([, amount]) => !seen.file.includes(String(amount)));
      return wrong
        ? sendBack(seen.say(`The figure for ${wrong[0]} is not right.`, `${wrong[0]}的数字不对。`))
        : finish(seen.say('Every figure matches the script.', '每个数字都与脚本一致。'));
    },
  ],
};
