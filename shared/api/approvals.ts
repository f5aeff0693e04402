import { z } from 'zod';
import { RULE_LISTS, type Standing } from '../approvals.ts';
import type { InboxItem } from '../inbox.ts';
import { read, write } from './method.ts';

const profile = z.string();

export const approvalApi = {
  /** The agent gets the note as the call's result, and goes on. */
  'inbox.deny': write({
    id: z.string(),
    note: z.string().trim().max(200_000).optional(),
  }).returns<InboxItem>(),
  /** What an agent may always do, then what it may never do. */
  'approvals.list': read({ profile }).returns<Standing[]>(),
  'approvals.add': write({
    profile,
    list: z.enum(RULE_LISTS),
    pattern: z.string().trim().min(1).max(1000),
  }).returns<Standing>(),
  'approvals.revoke': write({ profile, id: z.string() }).returns<Standing>(),
};
