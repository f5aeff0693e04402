import type { Handlers } from '#host/base/handlers.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import { outdatedParts } from '#host/runs/lifecycle/snapshot.ts';
import { conversationAt } from '#host/state/context.ts';
import { readSession } from '#host/state/sessions/sessions.ts';
import type { memoryApi } from '#shared/api/memory.ts';
import type { MemoryOwner } from '#shared/memory.ts';
import { changeMemory, revertChange, showMemory, type Wish } from './changes.ts';
import { recall } from './external.ts';
import { forgetTask, lessonsOf } from './forget.ts';
import { storeOf } from './store.ts';

const change = (host: CapabilitiesContext, wish: MemoryOwner & Wish): void =>
  changeMemory(host, storeOf(host, wish), wish);

export const memoryHandlers: Handlers<typeof memoryApi, CapabilitiesContext> = {
  'memory.show': (host, owner) => showMemory(host, storeOf(host, owner)),
  'memory.add': change,
  'memory.replace': change,
  'memory.remove': change,
  'memory.revert': (host, { change: id, ...owner }) => revertChange(host, storeOf(host, owner), id),
  'task.lessons': (host, { id }) => lessonsOf(host, id),
  'task.forget': (host, { id }) => forgetTask(host, id),
  'memory.recall': ({ profiles }, { profile }) => recall(profiles, profile),
  'session.outdated'(host, at) {
    const conversation = conversationAt(host, at);
    return readSession(conversation).source === 'chat' ? outdatedParts(host, conversation) : [];
  },
};
