import type { Phrase } from '../refusal.ts';
import { act, read } from './method.ts';

/** The result of one of the doctor's checks. Where something is wrong, `message` says how to mend it. */
export interface Finding {
  area: 'home' | 'database' | 'backups' | 'settings' | 'model' | 'backend' | 'sandbox';
  /** Null for what the whole team shares. */
  profile: string | null;
  level: 'ok' | 'warning' | 'problem';
  message: string;
  phrase: Phrase;
  /** Restoring a backup would mend it. */
  restorable: boolean;
}

export const maintenanceApi = {
  /** Makes one small call to each distinct model. */
  'home.check': read({}).returns<Finding[]>(),
  /** Returns the files that it wrote. */
  'home.backUp': act({}).returns<string[]>(),
};
