import type { memoryApi } from '#shared/api/memory.ts';
import type { MemoryTarget } from '#shared/memory.ts';
import type { Handlers } from '../handlers.ts';
import type { Host } from '../host.ts';
import { outdatedParts } from '../runs/snapshot.ts';
import { conversationIn, readSession } from '../sessions/sessions.ts';
import { changeMemory, revertChange, showMemory } from './changes.ts';
import { recall } from './external.ts';

function change(host: Host, { profile, ...edit }: { profile: string; target: MemoryTarget }): null {
  changeMemory(host, { profile }, edit);
  return null;
}

export const memoryHandlers: Handlers<typeof memoryApi> = {
  'memory.show': (host, { profile }) => showMemory(host, profile),
  'memory.add': change,
  'memory.replace': change,
  'memory.remove': change,
  'memory.revert'(host, { profile, change: id }) {
    revertChange(host, profile, id);
    return null;
  },
  'memory.recall': ({ profiles }, { profile }) => recall(profiles, profile),
  'session.outdated'({ profiles, sessions }, { profile, session }) {
    const conversation = conversationIn(sessions.of(profile), session);
    return readSession(conversation).source === 'chat' ? outdatedParts(profiles, conversation) : [];
  },
};
