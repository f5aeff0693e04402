// The tool through which a model changes a memory.
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import { asOwnChange } from '#host/runs/lifecycle/snapshot.ts';
import { projectOfRun } from '#host/runs/project.ts';
import type { Run } from '#host/runs/run.ts';
import { type HostTools, refusalForModel } from '#host/runs/tool.ts';
import type { MemoryOwner, MemoryTarget } from '#shared/memory.ts';
import { Refusal } from '#shared/refusal.ts';
import type { memoryTools as declarations } from '#shared/tools/memory.ts';
import { changeMemory } from './changes.ts';
import { sizeOf } from './file.ts';
import { notesText } from './prompt.ts';
import { isAttended, propose } from './proposals.ts';
import { storeOf } from './store.ts';

function ownerOf(host: CapabilitiesContext, run: Run, target: MemoryTarget): MemoryOwner {
  if (target === 'team') return {};
  if (target !== 'project') return { profile: run.conversation.profile };
  const project = projectOfRun(host, run);
  if (project === null) throw refusalForModel('You are working in no project. Use another target.');
  return { project };
}

export const memoryTools: HostTools<typeof declarations, CapabilitiesContext> = {
  memory({ host, run }, { action, target, content, old_text }) {
    const { profile, session } = run.conversation;
    const text = action === 'remove' ? undefined : (content ?? '');
    const match = action === 'add' ? undefined : (old_text ?? '');
    if (text === '') return { text: `${action} needs content.`, isError: true };
    if (match === '') return { text: `${action} needs old_text.`, isError: true };
    const owner = ownerOf(host, run, target);
    const store = storeOf(host, owner);
    const wish = { target, match, text };
    try {
      if (!owner.profile && !isAttended(host, run)) return { text: propose(host, run, owner.project, wish) };
      asOwnChange(host, run.conversation, 'memory', () =>
        changeMemory(host, store, wish, { profile, session }),
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The prompt's copy may be out of date, and the model needs the entries in order to try again.
      return { text: `${error.message}\n\n${notesText(store, target) ?? 'It is empty.'}`, isError: true };
    }
    const { name, entries, limit } = store.read(target);
    return { text: `Saved. Now ${name.en} has ${sizeOf(entries)} of ${limit} characters.` };
  },
};
