// How a run waits for its subagents. It makes no model call meanwhile.
import type { Host } from '../host.ts';
import { parkRun } from '../inbox/ask.ts';
import { openItemIn } from '../inbox/items.ts';
import type { ToolGate } from '../runs/gates.ts';
import { rootOf, type Run, setDoing } from '../runs/run.ts';
import { openChildrenOf } from './records.ts';
import { unreadReports } from './report.ts';
import { hasRoom, nudgeRuns } from './supervise.ts';

const RUN_ENDING_TOOLS = new Set([
  'kanban_complete',
  'kanban_block',
  'kanban_request_changes',
  'kanban_wait',
]);

/**
 * Resolves when no subagent of the run is open, `hasNews` says so or the run is closing.
 * When all that are open wait for the person, the run parks on the same item.
 */
export async function awaitChildren(host: Host, run: Run, hasNews = (): boolean => false): Promise<void> {
  let waited = false;
  while (!run.closing && !hasNews()) {
    const open = openChildrenOf(run.conversation);
    const needsPlace = waited && run.owner.parent && !hasRoom(host, run.worker);
    if (open.length === 0 && !needsPlace) break;
    const item = openItemIn(host.board, rootOf(run).conversation);
    if (item && open.length > 0 && open.every(({ id }) => run.parked.has(id))) return parkRun(run, item);

    const woken = new Promise<void>((resolve) => (run.wake = resolve));
    if (!waited) {
      waited = true;
      setDoing(host, run, { kind: 'subagents' });
      nudgeRuns(host);
    }
    await woken;
  }
  if (waited) setDoing(host, run, { kind: 'thinking' });
}

/** A task does not end while its subagents run, nor before it has read what they report. */
export const subagentsFirst: ToolGate = async ({ host, run }, name) => {
  if (!RUN_ENDING_TOOLS.has(name)) return undefined;
  await awaitChildren(host, run);
  if (run.closing) return 'awaiting';
  if (unreadReports(run.conversation).length === 0) return undefined;
  return {
    text: 'Not yet: your subagents have just ended. Read their reports, then call again.',
    isError: true,
  };
};
