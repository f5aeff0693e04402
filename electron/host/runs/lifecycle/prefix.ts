// A session's first run fixes its system prompt and tools. That run may have to wait for a tool source, or for the
// notes of a remote folder. It waits after it has started, so that it can be stopped.
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { PromptSection, RunsContext } from '#host/runs/context.ts';
import { liveRun, type Run, type RunStart, waitingOn } from '#host/runs/run.ts';
import type { Pending } from '#host/runs/tool.ts';
import { toolSpecs } from '#host/runs/tools/catalog.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { readMessages } from '#host/state/sessions/messages.ts';
import { readQueue } from '#host/state/sessions/queue.ts';
import { readValue, storeValue } from '#host/state/sessions/sessions.ts';
import { workingFolder } from '#host/workspaces/targets/target.ts';
import type { SnapshotPart } from '#shared/api/memory.ts';
import type { Prefix } from '#shared/channel.ts';
import { paragraphs } from '#shared/text.ts';
import { isRemoteTarget, notesHere, projectNotes } from './project-notes.ts';
import { markSeen } from './snapshot.ts';

export const personaOf = (profiles: Profiles, profile: string): string => profiles.persona(profile).trim();

export const personaSection: PromptSection = ({ profiles }, { target: { profile } }) =>
  paragraphs(
    personaOf(profiles, profile),
    `You are "${profile}", an agent in Troupe, a person's team of AI agents.`,
  );

/** A task's folder is in its brief, so that all of an agent's tasks share one prompt. */
export const folderSection: PromptSection = (_host, owner) =>
  owner.claim ? undefined : `Your working folder is ${owner.target.workspace}.`;

export const notesSection: PromptSection = (_host, _owner, notes) => notes;

function openingOf({ board }: RunsContext, { conversation, owner }: Omit<RunStart, 'worker'>): string {
  const card = owner.claim && readTask(board, owner.claim.task);
  if (card) return paragraphs(card.title, card.body);
  return paragraphs(...[...readMessages(conversation), ...readQueue(conversation)].map(({ text }) => text));
}

function fixPrefix(host: RunsContext, { conversation, owner }: RunStart, notes: string | undefined): Prefix {
  const parts = host.features.promptSections.map((section) => section(host, owner, notes, conversation));
  const prefix = {
    system: maskSecrets(host.profiles, parts.filter(Boolean).join('\n\n')),
    tools: toolSpecs(host, owner, openingOf(host, { conversation, owner })),
  };
  storeValue(conversation, 'prefix', prefix);
  markSeen(host, conversation, Object.keys(host.features.snapshots) as SnapshotPart[]);
  return prefix;
}

const pendingFor = (host: RunsContext, profile: string): Pending[] =>
  host.features.tools.flatMap((source) => source.pending?.(host, profile) ?? []);

/** Null when it has to be waited for. */
export function prefixNow(host: RunsContext, start: RunStart): Prefix | null {
  const { conversation, owner } = start;
  const stored = readValue(conversation, 'prefix');
  if (stored) return stored;
  if (isRemoteTarget(owner.target) || pendingFor(host, conversation.profile).length > 0) return null;
  return fixPrefix(host, start, notesHere(host.home, workingFolder(owner.target)));
}

const REACHING_BACKEND = { en: 'Reaching its folder', zh: '正在连接工作文件夹' };

export async function awaitPrefix(host: RunsContext, run: Run): Promise<Prefix> {
  const { conversation } = run;
  const reading = projectNotes(host, run);
  const loads = pendingFor(host, conversation.profile).map(({ status, load }) => ({ status, work: load() }));
  // They run side by side, and the status names the first that is not over.
  const waits = [...loads, { status: REACHING_BACKEND, work: reading }].map(({ status, work }) => ({
    status,
    over: Promise.allSettled([work]),
  }));
  for (const { status, over } of waits) await waitingOn(host, run, status, () => over);
  const notes = await reading;
  if (liveRun(host, conversation) !== run) throw new Error('The run has ended.');
  const prefix = readValue(conversation, 'prefix') ?? fixPrefix(host, run, notes);
  run.tools = new Set(prefix.tools.map(({ name }) => name));
  return prefix;
}
