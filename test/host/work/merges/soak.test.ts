// Kills the host at random while tasks merge. `npm run soak` runs it at full size.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Outcome } from '#test/support/cli.ts';
import { coded, linesOf, mergingTeam } from '#test/support/merges.ts';

const TASKS = Number(process.env.SOAK_MERGES ?? 4);
const SEED = Number(process.env.SOAK_SEED ?? 1);
/** The first tasks of each ten pass alone and fail together, and the next two conflict. */
const CHECK = `test -z "$(ls | grep ^claim | cut -d_ -f1 | uniq -d)" && git rev-parse HEAD >> $LOG`;

const tenOf = (index: number) => Math.floor(index / 10);

function workOf(index: number) {
  const [own, claim, shared] = [
    `echo ${index} > file-${index}`,
    `claim-${tenOf(index)}_${index}`,
    `shared-${tenOf(index)}`,
  ];
  if (index % 10 < 2) return coded(`${own}; touch ${claim}`, `rm -f ${claim}`);
  if (index % 10 < 4)
    return coded(
      `${own}; echo ${index} > ${shared}`,
      `grep -v '^[<=>|]' ${shared} > mended; mv mended ${shared}`,
    );
  return coded(own);
}

test(
  'the target only ever points at a commit that passed, and no work is lost or merged twice',
  { timeout: 90_000 + TASKS * 20_000 },
  async () => {
    const draws = await fc.sample(fc.noBias(fc.nat(999_999)), { seed: SEED, numRuns: 9973 });
    let drawn = 0;
    const below = (limit: number) => draws[drawn++ % draws.length]! % limit;

    const team = await mergingTeam({
      project: { checks: [CHECK] },
      config: { default: 'kanban: { failure_limit: 99, check_limit: 99 }\nbudget: { daily_tokens: none }' },
    });
    const start = team.git('rev-parse', 'HEAD');
    const ids: string[] = [];
    for (let index = 0; index < TASKS; index++)
      ids.push(await team.create({ ...workOf(index), title: `Job ${index}` }));
    for (const id of ids) await team.until(id, 'done');
    await team.close();
    const setup = await team.attach('command');
    await setup.call('merge.queue', { ids });
    await setup.close();

    const trials = () =>
      readdirSync(join(team.home, 'kanban/workspaces')).filter((name) => name.startsWith('merge-'));
    // A host is killed soon after one of its first few steps: a trial begun, a check passed, or the checkout's update.
    const steps = () =>
      [trials(), linesOf(team.log).length, existsSync(join(team.path, '.git/index.lock'))].join();
    let kills = 0;
    let outcome: Outcome;
    do {
      const host = team.cli.start(['kanban', 'run']);
      let [seen, left] = [steps(), 1 + below(4 + kills)];
      const watching = setInterval(() => {
        const now = steps();
        if (now !== seen && --left === 0) setTimeout(() => host.child.kill('SIGKILL'), below(40));
        seen = now;
      }, 20);
      outcome = await host.ended.finally(() => clearInterval(watching));
      if (outcome.status === null) kills += 1;
    } while (outcome.status === null);
    expect(outcome).toMatchObject({ status: 0, stderr: '' });

    const passed = new Set([start, ...linesOf(team.log)]);
    const tips = team.git('reflog', 'show', '--format=%H', 'main').split('\n');
    const merges = team.git('log', '--first-parent', '--format=%s', 'main').split('\n');
    const shared = team.git('grep', '-h', '', 'main', '--', 'shared-*').split('\n');
    const files = team.git('ls-tree', '--name-only', 'main').split('\n');
    const cards = await Promise.all(ids.map((await team.attach('command')).show));
    const faults = {
      uncheckedTips: tips.filter((tip) => !passed.has(tip)).length,
      workLost: ids.filter(
        (_, at) => !files.includes(`file-${at}`) || ([2, 3].includes(at % 10) && !shared.includes(`${at}`)),
      ).length,
      mergedTwice: merges.length - new Set(merges).size,
      notSaidMergedOnce: cards.filter(
        ({ task, events }) =>
          task.merge?.state !== 'merged' || events.filter(({ kind }) => kind === 'merged').length !== 1,
      ).length,
      leftInCheckout:
        team.git('status', '--porcelain').length + Number(existsSync(join(team.path, '.git/index.lock'))),
      trialsLeft: trials().length,
    };
    if (process.env.SOAK_MERGES)
      console.table({
        tasks: TASKS,
        seed: SEED,
        hostsKilled: kills,
        targetMoves: tips.length - 1,
        ...faults,
      });
    expect(Object.entries(faults).filter(([, count]) => count > 0)).toEqual([]);
    expect(kills).toBeGreaterThan(0);
  },
);
