import type { Handlers } from '#host/base/handlers.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import { outdatedParts } from '#host/runs/lifecycle/snapshot.ts';
import { conversationAt } from '#host/state/context.ts';
import { readSession } from '#host/state/sessions/sessions.ts';
import type { memoryApi } from '#shared/api/memory.ts';
import type { MemoryTarget } from '#shared/memory.ts';
import { changeMemory, revertChange, showMemory } from './changes.ts';
import { recall } from './external.ts';

const change = (host: CapabilitiesContext, edit: { profile: string; target: MemoryTarget }): void =>
  changeMemory(host, { profile: edit.profile }, edit);

export const memoryHandlers: Handlers<typeof memoryApi, CapabilitiesContext> = {
  'memory.show': (host, { profile }) => showMemory(host, profile),
  'memory.add': change,
  'memory.replace': change,
  'memory.remove': change,
  'memory.revert': (host, { profile, change: id }) => revertChange(host, profile, id),
  'memory.recall': ({ profiles }, { profile }) => recall(profiles, profile),
  'session.outdated'(host, at) {
    const conversation = conversationAt(host, at);
    return readSession(conversation).source === 'chat' ? outdatedParts(host, conversation) : [];
  },
};
