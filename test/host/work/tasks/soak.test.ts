// Works a web of tasks while killing workers and the host at random. `npm run soak` runs it at full size.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Running, temporaryFolder } from '#test/support/cli.ts';
import { childrenOf, processesIn } from '#test/support/processes.ts';
import { done, makeHome, mayWrite, shell } from '#test/support/team.ts';

const TASKS = Number(process.env.SOAK_TASKS ?? 16);
const SEED = Number(process.env.SOAK_SEED ?? 1);
const AGENTS = ['ada', 'bob', 'cy'];
const COMMANDS_PER_TASK = 2;

test(
  'no task is lost or done twice, no command repeated and no process left',
  { timeout: 90_000 + TASKS * 3000 },
  async () => {
    const draws = await fc.sample(fc.noBias(fc.nat(999_999)), { seed: SEED, numRuns: 9973 });
    let drawn = 0;
    const below = (limit: number) => draws[drawn++ % draws.length]! % limit;

    const ledger = join(temporaryFolder(), 'ledger');
    const kills = { workers: 0, hosts: 0 };
    let host: Running;

    function killWorker() {
      const workers = childrenOf(host.child.pid!);
      const victim = workers[below(workers.length || 1)];
      try {
        if (victim && process.kill(victim, 'SIGKILL')) kills.workers += 1;
      } catch {
        // It had just ended by itself.
      }
    }
    function killHost() {
      if (host.child.kill('SIGKILL')) kills.hosts += 1;
    }

    let asked = 0;
    const home = await makeHome(
      ({ step }) => {
        asked += 1;
        // The delay spreads the blows over storing the reply, the command, and storing its result.
        if (asked % 23 === 0) setTimeout(killHost, below(60));
        else if (asked % 9 === 0) setTimeout(killWorker, below(60));
        return step < COMMANDS_PER_TASK
          ? shell(`echo "$TROUPE_KANBAN_TASK ${step}" >> ${ledger}; sleep 600 & sleep 0.02`)
          : done();
      },
      {
        agents: AGENTS,
        config: {
          default: 'kanban: { failure_limit: 99 }\nbudget: { daily_tokens: none }',
          ...Object.fromEntries(AGENTS.map((name) => [name, mayWrite(join(ledger, '..'))])),
        },
      },
    );

    const setup = await home.attach('command');
    const ids: string[] = [];
    for (let count = 0; count < TASKS; count += 1) {
      const parents = ids.length < 8 ? [] : Array.from({ length: below(3) }, () => ids[below(ids.length)]!);
      ids.push(await setup.create({ assignee: AGENTS[below(AGENTS.length)], parents }));
    }
    await setup.close();

    do host = home.cli.start(['kanban', 'run']);
    while ((await host.ended).status === null);
    expect(await host.ended).toEqual({
      status: 0,
      stderr: '',
      stdout: expect.stringContaining('Every task is done'),
    });
    const orphans = processesIn(home.home);

    const cards = await Promise.all(ids.map((await home.attach('command')).show));
    const eventsOf = (kind: string) =>
      new Map(cards.map(({ task, events }) => [task.id, events.filter((event) => event.kind === kind)]));
    const [started, completed] = [eventsOf('started'), eventsOf('completed')];
    const commands = readFileSync(ledger, 'utf8').trim().split('\n');
    const faults = {
      tasksLost: cards.filter(({ task }) => task.status !== 'done').length,
      tasksCompletedTwice: ids.filter((id) => completed.get(id)!.length > 1).length,
      commandsRepeated: commands.length - new Set(commands).size,
      orphanProcesses: orphans.length,
      startedBeforeAParent: cards.filter(({ task, parents }) =>
        parents.some((parent) => completed.get(parent)![0]!.id > started.get(task.id)![0]!.id),
      ).length,
    };
    if (process.env.SOAK_TASKS)
      console.table({
        tasks: TASKS,
        seed: SEED,
        workersKilled: kills.workers,
        hostsKilled: kills.hosts,
        ...faults,
      });
    expect(Object.entries(faults).filter(([, count]) => count > 0)).toEqual([]);
    expect(Math.min(kills.workers, kills.hosts)).toBeGreaterThan(0);
  },
);
