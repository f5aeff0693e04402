// Memory as a model meets it: in its system prompt, and through the tool that changes it.
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { PromptSection } from '#host/runs/context.ts';
import { asOwnChange } from '#host/runs/lifecycle/snapshot.ts';
import type { HostTools } from '#host/runs/tool.ts';
import { offeredTool } from '#host/runs/tools/catalog.ts';
import { MEMORY_TARGETS, type MemoryTarget } from '#shared/memory.ts';
import { Refusal } from '#shared/refusal.ts';
import type { memoryTools as declarations } from '#shared/tools/memory.ts';
import { changeMemory } from './changes.ts';
import { joinEntries, readNotes, sizeOf } from './file.ts';

const HEADINGS: Record<MemoryTarget, string> = {
  memory: 'Your memory',
  user: 'What you know of the person',
};

/** One file as the model reads it. Only an edit by hand can take it past its limit, and then the rest is left out. */
export function notesText(profiles: Profiles, profile: string, target: MemoryTarget): string | undefined {
  const { entries, limit } = readNotes(profiles, profile, target);
  if (entries.length === 0) return undefined;
  const shown = Array.from(joinEntries(entries)).slice(0, limit).join('');
  return `## ${HEADINGS[target]} (${sizeOf(entries)} of ${limit} characters)\n${shown}`;
}

export const memorySnapshot = (profiles: Profiles, profile: string): string =>
  MEMORY_TARGETS.flatMap((target) => notesText(profiles, profile, target) ?? []).join('\n\n');

export const memorySection: PromptSection = (host, owner) =>
  offeredTool(host, owner, 'memory') && memorySnapshot(host.profiles, owner.target.profile);

export const memoryTools: HostTools<typeof declarations> = {
  memory({ host, run: { conversation } }, { action, target, content, old_text }) {
    const { profile } = conversation;
    const text = action === 'remove' ? undefined : (content ?? '');
    const match = action === 'add' ? undefined : (old_text ?? '');
    if (text === '') return { text: `${action} needs content.`, isError: true };
    if (match === '') return { text: `${action} needs old_text.`, isError: true };
    try {
      asOwnChange(host, conversation, 'memory', () =>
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
