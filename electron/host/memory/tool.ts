import { Refusal } from '#shared/refusal.ts';
import type { memoryTools as declarations } from '#shared/tools/memory.ts';
import { asOwnChange } from '../runs/snapshot.ts';
import type { HostTools } from '../tools/host-tool.ts';
import { changeMemory } from './changes.ts';
import { readNotes, sizeOf } from './file.ts';
import { notesText } from './prompt.ts';

export const memoryTools: HostTools<typeof declarations> = {
  memory({ host, run: { conversation } }, { action, target, content, old_text }) {
    const { profile } = conversation;
    const text = action === 'remove' ? undefined : (content ?? '');
    const match = action === 'add' ? undefined : (old_text ?? '');
    if (text === '') return { text: `${action} needs content.`, isError: true };
    if (match === '') return { text: `${action} needs old_text.`, isError: true };
    try {
      asOwnChange(host.profiles, conversation, 'memory', () =>
        changeMemory(host, conversation, { target, match, text }),
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The prompt's copy may be out of date, and the model needs the entries in order to try again.
      const now = notesText(host.profiles, profile, target) ?? 'It is empty.';
      return { text: `${error.message}\n\n${now}`, isError: true };
    }
    const { name, entries, limit } = readNotes(host.profiles, profile, target);
    return { text: `Saved. ${name} has ${sizeOf(entries)} of ${limit} characters.` };
  },
};
