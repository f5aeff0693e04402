// Which of an agent's conversations a window shows. With none named, it is the latest.
import { create } from 'zustand';
import type { SearchHit } from '#shared/api/sessions.ts';
import type { Transcript } from '#shared/session.ts';
import { navigate } from '../navigation.ts';

/** In a route: a chat that begins with its first message. */
export const NEW_CHAT = 'new';

/** The conversation on screen. It has no session until its first message is sent. */
export interface Chat {
  profile: string;
  session: string | undefined;
  /** Undefined while it loads, too. */
  transcript: Transcript | undefined;
}

/** The message that a search has led to. */
export const useFound = create<{ hit?: SearchHit }>(() => ({}));

export function openChat(profile: string, session: string, hit?: SearchHit): void {
  // A copy, so that the same hit leads there again.
  useFound.setState({ hit: hit && { ...hit } });
  navigate({ screen: 'chat', profile, session });
}

export const newChat = (profile: string): void => openChat(profile, NEW_CHAT);

export const isBusy = ({ transcript }: Chat): boolean => (transcript?.session.state ?? 'idle') !== 'idle';
