// A run whose processes are on another machine or in a container stays open until they are confirmed dead there.
import { setTimeout as sleep } from 'node:timers/promises';
import { endScopeThere } from '#backends/index.ts';
import { backendKind } from '#shared/backends.ts';
import { isFinished } from '#shared/board.ts';
import { answerOf, type Phrase, Refusal } from '#shared/refusal.ts';
import { readCard } from '../board/cards.ts';
import { openRuns, type RunRef } from '../board/run-records.ts';
import { endRun } from '../dispatch/outcomes.ts';
import type { Host } from '../host.ts';
import type { Run } from '../runs/run.ts';
import { backendSpec, type Site } from './spec.ts';

const PATIENCE_MS = 10_000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * 60_000;

interface Row {
  scope: string;
  site: string | null;
  unreachable: string | null;
}

const rowOf = ({ db }: Host, { id }: RunRef): Row | undefined =>
  db.get('SELECT scope, site, unreachable FROM runs WHERE id = ? AND ended_at IS NULL', id);

/** Before anything starts there. The agent's settings may have changed by the time that the run ends. */
export function noteFarRun({ db }: Host, { site, worker }: Run): void {
  if (!backendKind(site.settings.backend).farProcesses) return;
  const sql = 'UPDATE runs SET site = ? WHERE ended_at IS NULL AND site IS NULL AND scope = ?';
  db.run(sql, JSON.stringify(site), worker.scope);
}

async function troubleEnding(host: Host, run: RunRef, { scope, site }: Row): Promise<Phrase | null> {
  const answer = await answerOf(() =>
    endScopeThere(
      backendSpec(host.profiles, run.profile, { ...(JSON.parse(site as string) as Site), scope }),
    ),
  );
  return answer.ok ? null : answer.error;
}

/** Kills what the run left on its backend. Null once that is confirmed, and otherwise the reason why it is not. */
export async function endAfar(host: Host, run: RunRef): Promise<Phrase | null> {
  const row = rowOf(host, run);
  if (!row?.site) return null;
  if (row.unreachable) return JSON.parse(row.unreachable) as Phrase;
  const silence = { en: 'It does not answer.', zh: '它没有响应。' };
  return Promise.race([troubleEnding(host, run, row), sleep(PATIENCE_MS, silence, { ref: false })]);
}

async function keepTrying(host: Host, run: RunRef): Promise<void> {
  const stillOpen = (): Row | undefined => (host.leaving ? undefined : rowOf(host, run));
  for (let wait = FIRST_RETRY_MS; ; wait = Math.min(wait * 2, LONGEST_RETRY_MS)) {
    await sleep(wait, undefined, { ref: false });
    const row = stillOpen();
    if (!row) return;
    if (host.dispatch.active && !(await troubleEnding(host, run, row)) && stillOpen())
      return endRun(host, run);
  }
}

/** Ends a run that has its outcome, or with `trouble` holds its card. A finished card has no next run to protect. */
export function endOrHold(host: Host, run: RunRef, trouble: Phrase | null): void {
  if (!trouble || isFinished(readCard(host.board, run.task))) return endRun(host, run);
  host.db.run('UPDATE runs SET unreachable = ? WHERE id = ?', JSON.stringify(trouble), run.id);
  host.board.report({ kind: 'card', id: run.task });
  keepTrying(host, run).catch(host.fault);
}

export function releaseCard(host: Host, id: string): void {
  const card = readCard(host.board, id);
  const run = openRuns(host.board).find(({ task, unreachable }) => task === card.id && unreachable);
  if (run) return endRun(host, run);
  throw new Refusal(
    `${card.id} is not waiting for a backend that is out of reach, so there is nothing to release.`,
    '该任务并未在等待无法连接的运行环境，无需放行。',
  );
}
