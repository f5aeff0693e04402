// A task waits out a provider's trouble by itself. When that lasts, the person hears of it, and the task goes on trying.
import type { RunHook } from '#host/runs/context.ts';
import type { RunRef } from '#host/state/board/run-records.ts';
import { addItem, closeItem, type OpenItem, openItems } from '#host/state/inbox/items.ts';
import type { WorkContext } from '#host/work/context.ts';
import type { ModelFailure } from '#shared/model.ts';

/** With the waits between them, these take over a minute. */
const FAILURES_BEFORE_TELLING = 5;

export const isOutage = (item: OpenItem): boolean => item.kind === 'failure' && item.detail.isOutage === true;

const outagesOf = ({ board }: WorkContext, profile: string): OpenItem[] =>
  openItems(board).filter((item) => isOutage(item) && item.profile === profile);

/** Counts a run that ended in a failure which should pass with time. */
export function countFailure(host: WorkContext, { task, profile }: RunRef, { message }: ModelFailure): void {
  const count = (host.dispatch.unanswered.get(task) ?? 0) + 1;
  host.dispatch.unanswered.set(task, count);
  if (count < FAILURES_BEFORE_TELLING || outagesOf(host, profile).length > 0) return;
  const phrase = {
    en: `The model has failed ${count} times in a row. The tasks wait, and go on once it answers. ${message.en}`,
    zh: `模型已连续失败 ${count} 次。任务会等待，模型恢复后自动继续。${message.zh}`,
  };
  const detail = { phrase, isOutage: true } as const;
  addItem(host.board, { kind: 'failure', task: null, profile, session: null, message: phrase.en, detail });
}

/** Ends every wait for a provider, for a person who thinks that the trouble is over. */
export function tryProvidersNow({ dispatch }: WorkContext): void {
  dispatch.cooldowns.clear();
  dispatch.unanswered.clear();
}

/** Any reply to one of the agent's runs ends its outage. */
export const outageHook: RunHook<WorkContext> = {
  replied(host, { owner, conversation, modelCalls }) {
    if (modelCalls > 1) return;
    host.dispatch.unanswered.delete(owner.claim?.task ?? '');
    for (const { id } of outagesOf(host, conversation.profile)) closeItem(host.board, id, null);
  },
};
