// An agent's second model id, for a program that only wants words from it, such as a title for a chat.
import type { Conversation } from '#host/state/sessions/histories.ts';
import { storeValue } from '#host/state/sessions/sessions.ts';
import type { GatewayContext } from '../gateway.ts';
import { refuse } from './errors.ts';
import type { Said } from './messages.ts';

export const noToolsModel = (profile: string): string => `${profile}:no-tools`;

/** Another vendor's agent brings tools of its own, which Troupe cannot take away. */
const canLeaveOutTools = ({ profiles }: GatewayContext, profile: string): boolean =>
  !profiles.settings(profile).runtime.name;

export const modelsOf = (host: GatewayContext, profile: string): string[] =>
  canLeaveOutTools(host, profile) ? [profile, noToolsModel(profile)] : [profile];

/** Unless it is told otherwise, Open WebUI asks the chat's own model for titles, tags and follow-ups, quoting the chat. */
const isOpenWebUiChore = (earlier: Said[], { text }: Said): boolean =>
  earlier.every(({ role }) => role === 'system') &&
  text.startsWith('### Task:') &&
  text.endsWith('</chat_history>');

export function wantsNoTools(
  host: GatewayContext,
  profile: string,
  { model, earlier, latest }: { model?: string | null; earlier: Said[]; latest: Said },
): boolean {
  if (!model?.endsWith(noToolsModel('')) && !isOpenWebUiChore(earlier, latest)) return false;
  if (canLeaveOutTools(host, profile)) return true;
  throw refuse(
    400,
    `${profile} is another vendor’s agent, and cannot answer without its tools. Ask another agent.`,
  );
}

/** With a prefix of its own from the start, the chat gets no persona, memory or skills either. */
export const leaveOutTools = (conversation: Conversation): void =>
  storeValue(conversation, 'prefix', { system: 'Answer in the form that you are asked for.', tools: [] });
