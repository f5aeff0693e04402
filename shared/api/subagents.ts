import { z } from 'zod';
import type { Subagent, UnknownSubagent } from '../subagents.ts';
import { act, read } from './method.ts';

const profile = z.string();
const id = z.string();

export const subagentApi = {
  /** Oldest first: all those under one session, however deep, or else all of the profile's. */
  'subagent.list': read({ profile, session: z.string().optional() }).returns<Subagent[]>(),
  'subagent.show': read({ profile, id }).returns<Subagent | UnknownSubagent>(),
  /** Answers once it has ended, with its own subagents and all that they started. */
  'subagent.stop': act({ profile, id }).returns<Subagent>(),
};
