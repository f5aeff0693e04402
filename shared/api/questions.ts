import { z } from 'zod';
import type { Session } from '../session.ts';
import { act, write } from './method.ts';

const id = z.string();

export const questionApi = {
  /** Has the agent of a task that is finished or in review answer from its conversation. The task stays as it is. */
  'task.ask': write({ id, question: z.string().trim().min(1).max(200_000) }).returns<Session>(),
  /** Answers when the agent has. */
  'task.answer': act({ id }).returns<{ answer: string }>(),
  'task.stopAnswer': act({ id }).returns<null>(),
};
