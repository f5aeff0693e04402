// What a tool needs before it is offered. A model that is told of a tool that cannot work wastes calls on it.
import type { Answer, Phrase } from '#shared/refusal.ts';
import { needsTargets } from '../backends/ssh-mode.ts';
import { needsChat } from '../gateway/chats/targets.ts';
import type { Host } from '../host.ts';
import { browserSetup } from '../web/browser.ts';
import { searchSetup } from '../web/search.ts';

/** What the person has still to set up, as a sentence; nothing when all is there. Asked before every call. */
export type Need = (host: Host, profile: string) => Phrase | undefined;

const lackOf = (setup: Answer<unknown>): Phrase | undefined => (setup.ok ? undefined : setup.error);

/** By the name of a tool, or of a whole toolset. */
const NEEDS: Record<string, Need> = {
  web_search: ({ profiles }, profile) => lackOf(searchSetup(profiles, profile)),
  ssh_mode: needsTargets,
  messaging: needsChat,
  browser: ({ profiles }, profile) => lackOf(browserSetup(profiles, profile)),
};

export const unmetNeed = (host: Host, profile: string, toolset: string, tool: string): Phrase | undefined =>
  (NEEDS[tool] ?? NEEDS[toolset])?.(host, profile);
