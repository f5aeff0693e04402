import { read } from './method.ts';

/** What a client is. Every role but `command` keeps the dispatcher working while it is attached. */
export type Role = 'command' | 'kanban-run' | 'app' | 'gateway';

export interface HomeStatus {
  home: string;
  version: string;
  /** The process that holds the home's lock. */
  host: { role: Role; pid: number };
  dispatching: boolean;
  activeProfile: string;
}

export const homeApi = {
  'home.status': read({}).returns<HomeStatus>(),
};
