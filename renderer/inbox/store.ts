import { create } from 'zustand';
import type { InboxItem, RankedItem } from '#shared/inbox.ts';
import type { Phrase } from '#shared/refusal.ts';
import { follow } from '../host.ts';

interface Inbox {
  /** Open items, the most urgent first. */
  items: RankedItem[];
  loaded: boolean;
  error: Phrase | null;
}

export const useInbox = create<Inbox>(() => ({ items: [], loaded: false, error: null }));

export const followInbox = (): void =>
  void follow('inbox.list', {}, ['inbox.changed'], ({ data = [], error }) =>
    useInbox.setState({ items: data, loaded: true, error }),
  );

/** What a task asks of the person now, if anything. */
export const useAsk = (task: string): RankedItem | undefined =>
  useInbox((inbox) => inbox.items.find((item) => item.task === task));

/** Work that waits for the person's verdict, as against a goal's plan. */
export const isWorkReview = (item: InboxItem): boolean => item.kind === 'review' && !item.detail.isPlan;
