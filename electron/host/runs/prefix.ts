import type { Prefix } from '#shared/channel.ts';
import type { Host } from '../host.ts';
import { describeTeam } from '../lead/roster.ts';
import { memorySnapshot } from '../memory/prompt.ts';
import { maskSecrets } from '../secrets/mask.ts';
import type { Conversation } from '../sessions/histories.ts';
import { storeValue } from '../sessions/sessions.ts';
import { skillIndex } from '../skills/prompt.ts';
import { isOffered, toolSpecs } from '../tools/catalog.ts';
import type { RunOwner } from './run.ts';
import { markSeen } from './snapshot.ts';

const TASK_GUIDANCE = `You are working on a task from the team's board. Nobody is watching, so do the whole job yourself.
Keep what you make in your workspace. When the work is done and you have checked it, call kanban_complete. \
If you cannot go on without a person, call kanban_block. A plain reply finishes nothing.`;

/** A part of the system prompt; nothing when it has nothing to say. */
type Section = (
  host: Host,
  profile: string,
  owner: RunOwner,
  notes: string | undefined,
) => string | undefined;

/** From the most stable to the least, so that an agent's sessions share as long a cached prefix as they can. */
const sections: Section[] = [
  (host, profile) => host.profiles.persona(profile).trim(),
  (_host, profile) => `You are "${profile}", an agent in Troupe, a person's team of AI agents.`,
  describeTeam,
  (host, profile, owner) =>
    isOffered(host, profile, owner, 'skill_view') ? skillIndex(host.profiles, profile) : undefined,
  (host, profile, owner) =>
    isOffered(host, profile, owner, 'memory') ? memorySnapshot(host.profiles, profile) : undefined,
  (_host, _profile, owner) => (owner.card ? TASK_GUIDANCE : `Your working folder is ${owner.workspace}.`),
  (_host, _profile, _owner, notes) => notes,
  () => `This conversation began on ${new Date().toDateString()}.`,
];

/** Makes and stores the prefix that a session keeps. `notes` are its workspace's own instructions. */
export function fixPrefix(
  host: Host,
  conversation: Conversation,
  owner: RunOwner,
  notes: string | undefined,
): Prefix {
  const { profile } = conversation;
  const parts = sections.map((section) => section(host, profile, owner, notes)).filter(Boolean);
  const prefix = {
    system: maskSecrets(host.profiles, parts.join('\n\n')),
    tools: toolSpecs(host, profile, owner),
  };
  storeValue(conversation, 'prefix', prefix);
  markSeen(host.profiles, conversation, ['persona', 'memory', 'skills']);
  return prefix;
}
