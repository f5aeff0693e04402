// Memory as a model meets it: in its system prompt, and through the tool that changes it.
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import type { PromptSection, Snapshot } from '#host/runs/context.ts';
import { asOwnChange } from '#host/runs/lifecycle/snapshot.ts';
import { projectOfRun } from '#host/runs/project.ts';
import type { Run } from '#host/runs/run.ts';
import { type HostTools, refusalForModel } from '#host/runs/tool.ts';
import { offeredTool } from '#host/runs/tools/catalog.ts';
import { findProject } from '#host/state/projects/projects.ts';
import { readValue } from '#host/state/sessions/sessions.ts';
import type { MemoryOwner, MemoryTarget } from '#shared/memory.ts';
import { Refusal } from '#shared/refusal.ts';
import { paragraphs } from '#shared/text.ts';
import type { memoryTools as declarations } from '#shared/tools/memory.ts';
import { changeMemory } from './changes.ts';
import { joinEntries, sizeOf } from './file.ts';
import { isAttended, propose } from './proposals.ts';
import { type MemoryStore, storeOf } from './store.ts';

const HEADINGS: Record<MemoryTarget, string> = {
  memory: 'Your memory',
  user: 'What you know of the person',
  team: 'The team’s memory: the person and their rules',
  project: 'Notes on this project',
};

/** As the model reads it. Only an edit by hand can take a file past its limit, and then the rest is left out. */
function notesText(store: MemoryStore, target: MemoryTarget): string | undefined {
  const { entries, limit } = store.read(target);
  if (entries.length === 0) return undefined;
  const shown = Array.from(joinEntries(entries)).slice(0, limit).join('');
  return `## ${HEADINGS[target]} (${sizeOf(entries)} of ${limit} characters)\n${shown}`;
}

function memoryText(host: CapabilitiesContext, owner: MemoryOwner): string {
  const store = storeOf(host, owner);
  return paragraphs(...store.targets.map((target) => notesText(store, target)));
}

function sharedText(host: CapabilitiesContext, name: string | null): string {
  const project = findProject(host.board, name);
  return paragraphs(memoryText(host, {}), project && memoryText(host, { project: project.name }));
}

export const memorySnapshot: Snapshot<CapabilitiesContext> = (host, chat) =>
  paragraphs(sharedText(host, readValue(chat, 'project')), memoryText(host, { profile: chat.profile }));

/** Also for an agent with no memory of its own, and for a subagent. */
export const sharedMemorySection: PromptSection<CapabilitiesContext> = (host, owner, _notes, conversation) =>
  sharedText(host, projectOfRun(host, { owner, conversation }));

export const memorySection: PromptSection<CapabilitiesContext> = (host, owner) =>
  offeredTool(host, owner, 'memory') && memoryText(host, { profile: owner.target.profile });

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
