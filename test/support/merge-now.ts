import type { HostClient } from '#shared/api/index.ts';
import { notMerged } from '#shared/merge.ts';

/** Queues one task and waits, as `kanban merge` does. Rejects with the reason unless it ends up merged. */
export async function mergeNow(call: HostClient['call'], id: string) {
  await call('merge.queue', { ids: [id] });
  const [{ branch, into, merge, isEmpty, problem }] = await call('merge.wait', { ids: [id] });
  if (merge ? merge.state === 'merged' : isEmpty) return { branch, into };
  throw new Error((problem?.reason ?? notMerged(id)).en);
}
