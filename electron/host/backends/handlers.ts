import type { backendApi } from '#shared/api/backends.ts';
import { Refusal } from '#shared/refusal.ts';
import { chatIn } from '../chat/send.ts';
import type { Handlers } from '../handlers.ts';
import { readSession } from '../sessions/sessions.ts';
import { resetContainers } from './containers.ts';
import { releaseCard } from './far-runs.ts';
import { chatSite, listPlaces, moveChat, placeOf } from './places.ts';
import { testBackend } from './reach.ts';

export const backendHandlers: Handlers<typeof backendApi> = {
  'backend.places': (host, { profile, session }) =>
    listPlaces(host.profiles, profile, session && placeOf({ ...host.sessions.of(profile), session })),

  'backend.test': async (host, { profile, place, trust }) =>
    testBackend(host, profile, chatSite(host.profiles, profile, place), trust),

  'backend.switch'(host, { profile, session, place }) {
    const conversation = chatIn(host, profile, session);
    chatSite(host.profiles, profile, place);
    // The calls that it has already decided on were meant for the other machine.
    if (readSession(conversation).state !== 'idle') {
      throw new Refusal(
        'The agent is in the middle of a reply. Let it finish, or stop it, and then move the chat.',
        '智能体正在回复。请等它结束或先停止它，再切换运行环境。',
      );
    }
    const isOwn = place === host.profiles.settings(profile).terminal.backend;
    moveChat(conversation, isOwn ? {} : { person: place });
    return null;
  },

  'backend.reset': async (host, { profile }) => ({ removed: await resetContainers(host, profile) }),

  'task.release'(host, { id }) {
    releaseCard(host, id);
    return null;
  },
};
