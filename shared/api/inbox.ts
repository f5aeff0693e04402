import { z } from 'zod';
import type { Digest, InboxItem, RankedItem } from '../inbox.ts';
import { read, write } from './method.ts';

export const inboxApi = {
  /** Open items: what frees the most work first, and then the oldest. */
  'inbox.list': read({}).returns<RankedItem[]>(),
  'inbox.digest': read({}).returns<Digest>(),
  /** Takes a digest's `until`, so that what has happened since it was read stays news. */
  'inbox.markSeen': write({ until: z.int() }).returns<null>(),
  /** The amount is in the unit of the item's cap. */
  'inbox.topUp': write({ id: z.string(), amount: z.number().positive() }).returns<InboxItem>(),
  'inbox.approve': write({
    id: z.string(),
    /** The same action is not asked about again. */
    always: z.boolean().optional(),
    /** The paths that an approval offers are allowed for good, and the call stays in the sandbox. */
    paths: z.boolean().optional(),
    /** As `paths`, but for every agent in the project of the task or chat, and nowhere else. */
    projectPaths: z.boolean().optional(),
  }).returns<InboxItem>(),
  /** The agent gets the note as the call's result, and goes on. */
  'inbox.deny': write({
    id: z.string(),
    note: z.string().trim().max(200_000).optional(),
  }).returns<InboxItem>(),
  /** To a review, an answer is a request for changes. To an approval, it is a no with a note. */
  'inbox.answer': write({ id: z.string(), text: z.string().trim().min(1).max(200_000) }).returns<InboxItem>(),
};
