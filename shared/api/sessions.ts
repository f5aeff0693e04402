import { z } from 'zod';
import type { Activity, Session, Transcript } from '../session.ts';
import type { Todo } from '../tools/todo.ts';
import { read, write } from './method.ts';

const profile = z.string();
const session = z.string();

export const EXPORT_FORMATS = ['markdown', 'sharegpt'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface SearchHit extends Session {
  /** The id of the message that matches best; null when only the title does. */
  message: number | null;
  snippet: string;
}

export const sessionApi = {
  /** Newest first. */
  'session.list': read({ profile, source: z.enum(['chat', 'task']).optional() }).returns<Session[]>(),
  'session.show': read({ profile, session }).returns<Transcript>(),
  'session.todos': read({ profile, session }).returns<Todo[]>(),
  /** One hit for each session that has all the words. */
  'session.search': read({
    profile,
    query: z.string().trim().min(1).max(500),
    source: z.enum(['chat', 'task']).optional(),
    limit: z.int().min(1).max(1000).default(30),
  }).returns<SearchHit[]>(),
  /** The text of a file, with known secrets masked. */
  'session.export': read({ profile, session, format: z.enum(EXPORT_FORMATS) }).returns<string>(),
  'session.rename': write({ profile, session, title: z.string().trim().min(1).max(200) }).returns<Session>(),
  'session.delete': write({ profile, session }).returns<null>(),
  'activity.list': read({}).returns<Activity[]>(),
};
