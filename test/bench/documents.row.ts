import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { lacksOffice } from '#test/documents/support/office.ts';
import { makeSamples } from '#test/documents/support/samples.ts';
import { book, ledger } from '#test/documents/support/sources.ts';
import { calls, done } from '#test/support/team.ts';
import { limit, median, timed } from './support/figures.ts';
import { startGateway } from './support/home.ts';
import { treeOf } from './support/usage.ts';

const ROUNDS = 3;

/** The most that the converter has held so far, or nothing while none runs. */
function converterMiB(host: number): number {
  try {
    const pid = treeOf(host).find((it) => readFileSync(`/proc/${it}/cmdline`).includes('converter.js'));
    return Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
  } catch {
    return 0;
  }
}

test.skipIf(lacksOffice)('documents', async () => {
  const folder = await makeSamples([
    [book(300), ['book.pdf']],
    [ledger(100_000), ['ledger.xlsx']],
  ]);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  let [file, asked] = ['', 0];
  let answered: { ms: number; text: string } | undefined;
  const team = await startGateway(
    ({ step, messages }) => {
      if (step > 0) answered = { ms: performance.now() - asked, text: messages.at(-1)!.text };
      asked = performance.now();
      return step === 0 ? calls('read_file', { path: file }) : done();
    },
    { config: { ada: `terminal: { readable: [${JSON.stringify(folder)}] }` } },
  );

  async function readOnce(end: string) {
    answered = undefined as typeof answered;
    const id = await team.create();
    let [mebibytes, stall] = [0, 0];
    for (;;) {
      if (answered) break;
      mebibytes = Math.max(mebibytes, converterMiB(team.pid));
      const wait = await timed(() => team.call('board.list', {}));
      if (mebibytes > 0) stall = Math.max(stall, wait);
      await sleep(10);
    }
    expect(answered.text).toContain(end);
    await team.until(id, 'done');
    return { ms: answered.ms, mebibytes, stall };
  }

  for (const [name, title, end] of [
    ['book.pdf', 'A 300-page PDF', 'of 300. Go on'],
    ['ledger.xlsx', 'A 100,000-row sheet', 'of 100000. Go on'],
  ] as const) {
    file = join(folder, name);
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) rounds.push(await readOnce(end));
    limit(`${title}: its first page`, median(rounds.map(({ ms }) => ms)), 'ms', 2000);
    limit(`${title}: the converter’s peak`, Math.max(...rounds.map((it) => it.mebibytes)), 'MiB', 300);
    limit(`${title}: the host’s slowest answer`, median(rounds.map(({ stall }) => stall)), 'ms', 100);
  }
});
