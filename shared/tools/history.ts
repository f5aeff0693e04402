import { z } from 'zod';
import { EVERY_RUN, noAction, tool } from './declare.ts';

export const historyTools = {
  session_search: tool({
    toolset: 'session_search',
    effect: 'read',
    action: noAction,
    offeredTo: EVERY_RUN,
    // A search would only find again what its results quote.
    unindexed: true,
    description:
      'Search your past chats and tasks by keywords; no query lists the latest. To read one, give session and a message number.',
    parameters: z.object({
      query: z.string().trim().max(500).optional(),
      session: z.string().optional(),
      message: z.int().optional(),
    }),
    subject: ({ query, session }) => query ?? session ?? '',
  }),
  read_result: tool({
    toolset: 'task',
    effect: 'read',
    action: noAction,
    offeredTo: EVERY_RUN,
    alwaysFor: EVERY_RUN,
    // The worker adds it to the requests of a session whose old output has left the context.
    listedFor: () => false,
    unindexed: true,
    description: 'Show the output of an earlier call again, as it was then. The call is not run again.',
    parameters: z.object({ id: z.string().trim().max(100) }),
    subject: ({ id }) => id,
  }),
};
