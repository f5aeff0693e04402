import { z } from 'zod';
import type { SearchHit, SearchService } from '../web.ts';
import { act, read, write } from './method.ts';

const profile = z.string();

export interface WebStatus {
  /** The service that is chosen, or else the first that is set up. */
  search: SearchService | null;
  /** The program that the agent browses with. */
  browser: string | null;
  /** The sites that have left something in the agent's browser. */
  sites: string[];
}

export const webApi = {
  'web.status': read({ profile }).returns<WebStatus>(),
  /** Makes one real search. */
  'web.testSearch': act({ profile }).returns<SearchHit[]>(),
  /** Shows the agent's browser for the person to sign in with, and answers when they have closed it. */
  'browser.signIn': act({ profile, url: z.string().trim().min(1) }).returns<WebStatus>(),
  /** Forgets one site, or all. */
  'browser.forget': write({ profile, site: z.string().optional() }).returns<WebStatus>(),
};
