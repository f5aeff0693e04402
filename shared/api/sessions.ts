import { z } from 'zod';
import type { Activity, Session, Transcript } from '../session.ts';
import { read, write } from './method.ts';

const profile = z.string();
const session = z.string();

export const sessionApi = {
  /** Newest first. */
  'session.list': read({ profile, source: z.enum(['chat', 'task']).optional() }).returns<Session[]>(),
  'session.show': read({ profile, session }).returns<Transcript>(),
  'session.rename': write({ profile, session, title: z.string().trim().min(1).max(200) }).returns<Session>(),
  'session.delete': write({ profile, session }).returns<null>(),
  'activity.list': read({}).returns<Activity[]>(),
};
