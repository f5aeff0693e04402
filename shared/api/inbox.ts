import { z } from 'zod';
import type { InboxItem } from '../inbox.ts';
import { read, write } from './method.ts';

export const inboxApi = {
  /** Open items, oldest first. */
  'inbox.list': read({}).returns<InboxItem[]>(),
  'inbox.approve': write({ id: z.string() }).returns<InboxItem>(),
  /** To a review, an answer is a request for changes. */
  'inbox.answer': write({ id: z.string(), text: z.string().trim().min(1).max(200_000) }).returns<InboxItem>(),
};
