import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { calls, done, shell, UNCONFINED } from '#test/support/team.ts';
import { compare, limit, median, medians } from './support/figures.ts';
import { startGateway } from './support/home.ts';

const STEPS = 20;
/** As in `handoff`. No real model gives its first answer sooner. */
const FIRST_ANSWER_MS = 500;

test('sandbox', async () => {
  let gaps: number[] = [];
  let answered = 0;
  let thinking = 0;
  let isChat = false;
  let length = 0;
  let finished = Promise.withResolvers<void>();
  const team = await startGateway(
    async ({ step }) => {
      if (step > 0) gaps.push(performance.now() - answered);
      else await sleep(thinking);
      answered = performance.now();
      if (step === length) {
        finished.resolve();
        return isChat ? { text: 'Done.' } : done();
      }
      if (step < STEPS) return shell(`true ${step}`);
      if (step < 2 * STEPS) return calls('write_file', { path: `${step}.txt`, content: 'text' });
      return calls('read_file', { path: `${step - STEPS}.txt` });
    },
    { agents: ['inside', 'outside'], config: { inside: 'terminal: { sandbox: true }', outside: UNCONFINED } },
  );

  const runs = { inside: [] as number[][], outside: [] as number[][] };
  type Side = keyof typeof runs;
  const firstCommand = (side: Side, ms: number, work: (side: Side) => Promise<unknown>) => async () => {
    [thinking, isChat, length] = [ms, work === chat, ms > 0 ? 3 * STEPS : 1];
    [gaps, finished] = [[], Promise.withResolvers()];
    await work(side);
    expect(gaps).toHaveLength(length);
    runs[side].push(gaps);
    return gaps[0]!;
  };
  async function task(assignee: Side) {
    const id = await team.create({ assignee });
    await finished.promise;
    await team.until(id, 'done');
  }
  const chat = (profile: Side) => team.chat('Go.', { profile });
  const first = await medians(5, {
    inside: firstCommand('inside', FIRST_ANSWER_MS, task),
    outside: firstCommand('outside', FIRST_ANSWER_MS, task),
  });
  const atOnce = await medians(11, {
    inside: firstCommand('inside', 0, task),
    outside: firstCommand('outside', 0, task),
    insideChat: firstCommand('inside', 0, chat),
    outsideChat: firstCommand('outside', 0, chat),
  });
  const steps = (side: keyof typeof runs, from: number) =>
    median(runs[side].flatMap((all) => all.slice(from + 1, from + STEPS)));

  compare('A shell step in the sandbox', steps('inside', 0), ['outside it', steps('outside', 0)], 1.1);
  limit('What it adds to a run’s first command', first.inside - first.outside, 'ms', 30);
  limit('The same, from a model that answers at once', atOnce.inside - atOnce.outside, 'ms', 30);
  limit('The same, in a new chat', atOnce.insideChat - atOnce.outsideChat, 'ms', 30);
  compare('That chat’s first command', atOnce.insideChat, ['outside it', atOnce.outsideChat]);
  compare('A write_file step', steps('inside', STEPS), ['outside it', steps('outside', STEPS)]);
  compare('A read_file step', steps('inside', 2 * STEPS), ['outside it', steps('outside', 2 * STEPS)]);
});
