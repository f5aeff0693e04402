import { z } from 'zod';
import { type AllowRule, RULE_LISTS } from '../approvals.ts';
import { read, write } from './method.ts';

const profile = z.string();

export const approvalApi = {
  /** What an agent may always do, then what it may never do. */
  'approvals.list': read({ profile }).returns<AllowRule[]>(),
  'approvals.add': write({
    profile,
    list: z.enum(RULE_LISTS),
    pattern: z.string().trim().min(1).max(1000),
  }).returns<AllowRule>(),
  'approvals.revoke': write({ profile, id: z.string() }).returns<AllowRule>(),
};
