import type { TeamHistory } from '#shared/api/history.ts';
import { gistOf } from '#shared/gist.ts';
import { localTime, oneLine, table } from '../output.ts';
import { costText } from '../spending.ts';

/** A row for each task, and beneath it the gist of its result. */
export function historyText({ since, until, tasks, finishedCount, spending }: TeamHistory): string {
  const rows = tasks.map((it) => [
    it.id,
    localTime(it.at),
    it.status,
    it.assignee ?? '-',
    costText(it.spending),
    it.title,
  ]);
  const lines = table(rows).split('\n');
  return [
    ...tasks.map(({ summary }, row) => `${lines[row]}${summary ? `\n  ↳ ${oneLine(gistOf(summary))}` : ''}`),
    `${since} to ${until}: ${tasks.length} worked on, ${finishedCount} finished. Cost, with chats: ${costText(spending)}.`,
  ].join('\n');
}
