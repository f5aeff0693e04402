// Memory as a model reads it: in its system prompt, and with a later message when what the team shares has changed.
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import type { News, PromptSection, Snapshot } from '#host/runs/context.ts';
import { projectOfRun } from '#host/runs/project.ts';
import type { Run } from '#host/runs/run.ts';
import { offeredTool } from '#host/runs/tools/catalog.ts';
import { findProject } from '#host/state/projects/projects.ts';
import { lastSituationWith } from '#host/state/sessions/messages.ts';
import { readValue } from '#host/state/sessions/sessions.ts';
import type { MemoryOwner, MemoryTarget } from '#shared/memory.ts';
import { paragraphs } from '#shared/text.ts';
import { joinEntries, sizeOf } from './file.ts';
import { type MemoryStore, storeOf } from './store.ts';

const HEADINGS: Record<MemoryTarget, string> = {
  memory: 'Your memory',
  user: 'What you know of the person',
  team: 'The team’s memory: the person and their rules',
  project: 'Notes on this project',
};

const CHANGED = 'The team’s memory and project notes have changed. In place of what you read before:';

/** Only an edit by hand can take a file past its limit, and then the rest is left out. */
export function notesText(store: MemoryStore, target: MemoryTarget): string | undefined {
  const { entries, limit } = store.read(target);
  if (entries.length === 0) return undefined;
  const shown = Array.from(joinEntries(entries)).slice(0, limit).join('');
  return `## ${HEADINGS[target]} (${sizeOf(entries)} of ${limit} characters)\n${shown}`;
}

function memoryText(host: CapabilitiesContext, owner: MemoryOwner): string {
  const store = storeOf(host, owner);
  return paragraphs(...store.targets.map((target) => notesText(store, target)));
}

function sharedText(host: CapabilitiesContext, run: Pick<Run, 'owner' | 'conversation'>): string {
  const project = findProject(host.board, projectOfRun(host, run));
  return paragraphs(memoryText(host, {}), project && memoryText(host, { project: project.name }));
}

export const memorySnapshot: Snapshot<CapabilitiesContext> = (host, { profile }) =>
  memoryText(host, { profile });

export const memorySection: PromptSection<CapabilitiesContext> = (host, owner) =>
  offeredTool(host, owner, 'memory') && memoryText(host, { profile: owner.target.profile });

/** Also for an agent with no memory of its own, and for a subagent. */
export const sharedMemorySection: PromptSection<CapabilitiesContext> = (host, owner, _notes, conversation) =>
  sharedText(host, { owner, conversation });

/** Whether the system prompt has this text, and no shared part besides. */
const holds = (system: string, text: string): boolean =>
  system.includes(text) &&
  [HEADINGS.team, HEADINGS.project].every((heading) => system.includes(heading) === text.includes(heading));

/** A chat may be months old, and a task may come back from review: the person's rules hold there too. */
export const sharedMemoryNews: News<CapabilitiesContext> = (host, run) => {
  const { conversation } = run;
  const prefix = readValue(conversation, 'prefix');
  if (!prefix) return undefined;
  const text = conversation.mask(sharedText(host, run));
  const news = paragraphs(CHANGED, text || 'They are empty.');
  const told = lastSituationWith(conversation, CHANGED);
  return (told ? told.endsWith(news) : holds(prefix.system, text)) ? undefined : news;
};
