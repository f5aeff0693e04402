// The coder's task. Its first try counts refunds as sales, and the reviewer sends it back.
import { finish, matches, move, read, run, type Seen, sendBack, type Stage } from './moves.ts';

export const TOTALS = 'sh totals.sh';

/** Each product with its takings, from what the script printed. */
export const totalsIn = ({ output }: Seen): [string, number][] =>
  matches(output, /^([^,\n]+),(-?\d+)$/gm).map(([product = '', amount]) => [product, Number(amount)]);

export const sumOf = (seen: Seen): number => totalsIn(seen).reduce((sum, [, amount]) => sum + amount, 0);

const ADDS = '{ total[$2] += $4 }';
const SUBTRACTS_REFUNDS = '{ total[$2] += ($3 == "refund" ? -$4 : $4) }';

const SCRIPT = `awk -F, '
  NR > 1 ${ADDS}
  END { for (product in total) print product "," total[product] }
' sales.csv | sort -t, -k2 -n -r
`;

const handIn = (seen: Seen): ReturnType<typeof finish> =>
  finish(
    seen.say(
      `totals.sh prints the takings of ${totalsIn(seen).length} products, ${sumOf(seen)} in all.`,
      `totals.sh 会列出 ${totalsIn(seen).length} 种商品的销售额，合计 ${sumOf(seen)}。`,
    ),
    'totals.sh',
  );

export const totals: Stage = {
  assignee: 'coder',
  title: { en: 'Total the sales by product', zh: '按商品汇总销售额' },
  body: {
    en: 'Write totals.sh, which prints what each product in sales.csv took in, the largest first.',
    zh: '编写 totals.sh，按从高到低列出 sales.csv 里每种商品的销售额。',
  },
  check: TOTALS,
  work: [
    ({ say }) =>
      read(say('First I will see how the sales are recorded.', '我先看看销售记录的格式。'), 'sales.csv'),
    ({ say }) =>
      move(
        say('A few lines of awk can add up the last column.', '用几行 awk 就能把最后一列加起来。'),
        'write_file',
        { path: 'totals.sh', content: SCRIPT },
      ),
    ({ say }) => run(say('I will run it before I hand it in.', '提交之前，我先运行一遍。'), TOTALS),
    handIn,
    ({ say }) =>
      move(say('A refund has to be taken off, not added.', '退款应该减掉，而不是加上。'), 'patch', {
        path: 'totals.sh',
        old_string: ADDS,
        new_string: SUBTRACTS_REFUNDS,
      }),
    ({ say }) => run(say('Now the totals should be lower.', '现在合计应该变少了。'), TOTALS),
    handIn,
  ],
  review: [
    ({ say }) =>
      read(
        say(
          'The checks show only that it runs. I will add up the sales myself.',
          '检查只能说明脚本能运行。我自己把销售额算一遍。',
        ),
        'sales.csv',
      ),
    ({ say }) => run(say('Now to see whether the script agrees.', '再看脚本的结果是否一致。'), TOTALS),
    (seen) => {
      const expected = matches(seen.file, /,(sale|refund),(\d+)$/gm).reduce(
        (sum, [kind, amount]) => sum + (kind === 'sale' ? 1 : -1) * Number(amount),
        0,
      );
      return sumOf(seen) === expected
        ? finish(seen.say(`I also get ${expected}, after refunds.`, `扣除退款后，我算出的也是 ${expected}。`))
        : sendBack(
            seen.say(
              `The script gives ${sumOf(seen)}, and I get ${expected}. It counts refunds as sales.`,
              `脚本算出 ${sumOf(seen)}，我算出 ${expected}。它把退款算成了销售额。`,
            ),
          );
    },
  ],
};
